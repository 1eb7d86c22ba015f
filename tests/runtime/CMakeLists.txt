set(bundles ${CMAKE_CURRENT_BINARY_DIR}/bundles)
file(GLOB_RECURSE language_headers ${PROJECT_SOURCE_DIR}/compiler/include/*.h)

# Builds testdata/runtime/SOURCE.tk into NAME.tic for TARGETS. Further arguments go to tic.
function(add_test_bundle name source targets)
  set(source ${PROJECT_SOURCE_DIR}/testdata/runtime/${source}.tk)
  set(manifest ${bundles}/${name}.tic/manifest.json)
  add_custom_command(OUTPUT ${manifest}
    COMMAND tic build ${source} --target ${targets} -o ${bundles}/${name}.tic ${ARGN}
    DEPENDS tic ${source} ${language_headers}
    VERBATIM)
  target_sources(tic_runtime_test_bundles PRIVATE ${manifest})
endfunction()

add_custom_target(tic_runtime_test_bundles ALL)
# GLSL ES has no 64-bit types.
set(wide_targets cpu,vulkan,opengl,cuda)
set(device_targets ${wide_targets},gles)
foreach(name answer callers codes elements large_field launches layouts many_arrays messages scarce settings textures viewer)
  add_test_bundle(${name} ${name} ${device_targets})
endforeach()
add_test_bundle(debug debug ${device_targets} --debug)
add_test_bundle(other_answer answer ${device_targets} -D ANSWER=43)
add_test_bundle(edited_settings settings ${device_targets} -D EDITED)
add_test_bundle(narrow_codes codes cpu -D NARROW)
add_test_bundle(rollback rollback ${device_targets} --state-hash)
add_test_bundle(plain_rollback rollback cpu --state-hash -D PLAIN)
add_test_bundle(fast_answer answer vulkan --fast-math)
add_test_bundle(wide wide ${wide_targets})
add_test_bundle(wide_elements elements ${wide_targets} -D WIDE)
foreach(version 1 2 3)
  add_test_bundle(edits_${version} edits ${wide_targets} -D VERSION=${version})
endforeach()
add_test_bundle(exported_answer answer hlsl,msl)
add_test_bundle(small_scarce scarce cpu,vulkan)
add_test_bundle(large_locals callers cpu -D LARGE_LOCALS)
add_test_bundle(crowded crowded vulkan)
add_test_bundle(hazards hazards vulkan)
add_test_bundle(heavy heavy vulkan,opengl)
add_test_bundle(sped_up sped_up vulkan --enable float_atomics --enable subgroups)

find_package(nlohmann_json REQUIRED)
add_library(tic_runtime_test_support STATIC support.cpp)
target_link_libraries(tic_runtime_test_support PUBLIC tic_test_main tic::runtime nlohmann_json::nlohmann_json)
target_precompile_headers(tic_runtime_test_support PRIVATE <filesystem> <fstream> <thread> <catch2/catch.hpp>
  <nlohmann/json.hpp>)
target_compile_definitions(tic_runtime_test_support PRIVATE TIC_TEST_BUNDLES="${bundles}")

add_executable(tic_runtime_tests
  array_test.cpp bundle_test.cpp caller_test.cpp code_test.cpp cpu_quota_test.cpp device_test.cpp element_test.cpp field_test.cpp
  format_test.cpp graphics_test.cpp launch_test.cpp limit_test.cpp message_test.cpp plan_test.cpp reload_test.cpp rollback_test.cpp
  settings_test.cpp texture_test.cpp transfer_test.cpp type_test.cpp view_test.cpp)
target_precompile_headers(tic_runtime_tests REUSE_FROM tic_runtime_test_support)
target_link_libraries(tic_runtime_tests PRIVATE tic_runtime_test_support Threads::Threads)
# The thread pool and a device's memory are also tested on their own.
target_include_directories(tic_runtime_tests PRIVATE ${PROJECT_SOURCE_DIR}/runtime_lib)

# On the shared library, whose allocations can be told from the drivers' by their address.
add_executable(tic_runtime_allocation_tests allocation_test.cpp)
target_link_libraries(tic_runtime_allocation_tests PRIVATE tic_runtime_shared tic_runtime_test_support)

# Named like the real loader and linked into the test, so that the runtime's dlopen finds it already loaded.
find_library(TIC_VULKAN_LOADER libvulkan.so.1 REQUIRED)
add_library(tic_vulkan_loader_double SHARED loader_double.cpp)
target_compile_definitions(tic_vulkan_loader_double PRIVATE TIC_REAL_VULKAN_LOADER="${TIC_VULKAN_LOADER}")
target_compile_options(tic_vulkan_loader_double PRIVATE -O0)
target_link_libraries(tic_vulkan_loader_double PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(tic_vulkan_loader_double PROPERTIES
  OUTPUT_NAME vulkan SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/loader_double)
add_executable(tic_runtime_vulkan_tests vulkan_test.cpp)
target_link_libraries(tic_runtime_vulkan_tests PRIVATE tic_runtime_test_support tic_vulkan_loader_double)

add_executable(tic_runtime_c_consumer c_consumer.c)
target_link_libraries(tic_runtime_c_consumer PRIVATE tic_runtime_shared)
target_compile_options(tic_runtime_c_consumer PRIVATE -pedantic-errors)
set_target_properties(tic_runtime_c_consumer PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)

add_executable(tic_runtime_cpp17_consumer cpp17_consumer.cpp)
target_link_libraries(tic_runtime_cpp17_consumer PRIVATE tic::runtime)
target_compile_options(tic_runtime_cpp17_consumer PRIVATE -fno-exceptions -fno-rtti -pedantic-errors)
set_target_properties(tic_runtime_cpp17_consumer PROPERTIES CXX_STANDARD 17)

set_target_properties(tic_runtime_tests tic_runtime_vulkan_tests tic_runtime_c_consumer tic_runtime_cpp17_consumer
  tic_runtime_allocation_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

set(drivers
  VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation
  VK_LAYER_ENABLES=VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT
  LD_LIBRARY_PATH=${TIC_CUDA_DOUBLE_DIR})
function(add_runtime_test name)
  add_test(NAME runtime/${name} COMMAND ${ARGN})
  set_tests_properties(runtime/${name} PROPERTIES
    ENVIRONMENT "${drivers}" FAIL_REGULAR_EXPRESSION Validation TIMEOUT 300)
endfunction()

# Runs the test cases that match TAGS on TARGET. Further arguments go to `cmake -E env`.
function(add_device_test name target tags)
  add_runtime_test(${name} ${CMAKE_COMMAND} -E env ${ARGN} TIC_TEST_TARGET=${target}
    $<TARGET_FILE:tic_runtime_tests> ${tags})
endfunction()

add_runtime_test(api tic_runtime_tests "~[device]~[memory]~[minimum]")
add_runtime_test(vulkan_loader_double tic_runtime_vulkan_tests)
add_runtime_test(vulkan_without_layer ${CMAKE_COMMAND} -E env --unset=VK_INSTANCE_LAYERS
  $<TARGET_FILE:tic_runtime_vulkan_tests> *barrier*)
add_device_test(device/cpu cpu "[device]~[gpu]")
add_device_test(device/cuda_double cuda "[device]")
add_device_test(device/gles gles "[device]~[64-bit]")
foreach(target vulkan opengl)
  add_device_test(device/${target} ${target} "[device]")
  add_device_test(device/${target}_minimum ${target} "[device],[minimum]" TIC_TEST_MINIMUM_LIMITS=1)
endforeach()

foreach(name cpu vulkan opengl cuda_double)
  string(REPLACE _double "" target ${name})
  add_runtime_test(c_consumer/${name} tic_runtime_c_consumer ${target} ${bundles}/messages.tic)
  set_tests_properties(runtime/c_consumer/${name} PROPERTIES PASS_REGULAR_EXPRESSION "2\\.5\ndone")
  add_runtime_test(cpp17_consumer/${name} tic_runtime_cpp17_consumer ${target} ${bundles}/launches.tic)
  add_runtime_test(allocations/${name} ${CMAKE_COMMAND} -E env TIC_TEST_TARGET=${target}
    $<TARGET_FILE:tic_runtime_allocation_tests> $<IF:$<STREQUAL:${target},cpu>,*,~[cpu]>)
  allow_own_operator_new(runtime/allocations/${name})
  # Without the layers, whose own memory is not flat.
  add_device_test(memory/${name} ${target} "[memory]" --unset=VK_INSTANCE_LAYERS)
  exclude_from_sanitizers("it measures the C library's heap, which is then unused" runtime/memory/${name})
endforeach()

# The runtime as it is with every TIC_WITH_ option off, from the objects that are built anyway.
write_device_list(cpu_only_list.cpp)
add_runtime_objects(tic_cpu_only_objects ${CMAKE_CURRENT_BINARY_DIR}/cpu_only_list.cpp)
add_shared_runtime(tic_runtime_cpu_only tic_cpu_only_objects)
target_link_options(tic_runtime_cpu_only PRIVATE $<$<NOT:$<BOOL:${TIC_SANITIZER}>>:LINKER:--no-undefined>)
add_executable(tic_runtime_cpu_only_consumer c_consumer.c)
target_include_directories(tic_runtime_cpu_only_consumer PRIVATE ${PROJECT_SOURCE_DIR}/runtime_lib/include)
target_link_libraries(tic_runtime_cpu_only_consumer PRIVATE tic_runtime_cpu_only)
set_target_properties(tic_runtime_cpu_only tic_runtime_cpu_only_consumer PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR} RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
foreach(target cpu gles)
  add_runtime_test(cpu_only/${target} tic_runtime_cpu_only_consumer ${target} ${bundles}/messages.tic)
endforeach()
set_tests_properties(runtime/cpu_only/cpu PROPERTIES PASS_REGULAR_EXPRESSION "2\\.5\ndone")
set_tests_properties(runtime/cpu_only/gles PROPERTIES
  PASS_REGULAR_EXPRESSION "built without the device for 'gles'; build it with -DTIC_WITH_OPENGL=ON")

function(add_library_test name library most_bytes)
  add_runtime_test(${name} ${CMAKE_COMMAND} -DLIBRARY=$<TARGET_FILE:${library}> -DMOST_BYTES=${most_bytes}
    -DSTRIP=${CMAKE_STRIP} -DCONFIG=$<CONFIG> -DNM=${CMAKE_NM} -DOBJDUMP=${CMAKE_OBJDUMP}
    -P ${CMAKE_CURRENT_SOURCE_DIR}/check_library.cmake)
  exclude_from_sanitizers("it limits the library's size and dependencies" runtime/${name})
endfunction()
add_library_test(shared_library tic_runtime_shared 700000)
add_library_test(cpu_only/library tic_runtime_cpu_only 300000)
