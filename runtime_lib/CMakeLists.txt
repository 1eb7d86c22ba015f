# The runtime uses other projects as headers only. Each gets a link in a folder of its own, so that a cross
# build can use the host's copies without seeing the host's other headers.
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/borrowed_headers)
function(borrow_headers variable file)
  find_path(${variable} ${file} HINTS $ENV{VULKAN_SDK}/include PATHS /usr/include CMAKE_FIND_ROOT_PATH_BOTH REQUIRED)
  foreach(name IN LISTS ARGN)
    file(CREATE_LINK ${${variable}}/${name} ${tic_BINARY_DIR}/runtime_lib/borrowed_headers/${name} SYMBOLIC)
  endforeach()
endfunction()
borrow_headers(TIC_JSON_INCLUDE_DIR nlohmann/json.hpp nlohmann)
borrow_headers(TIC_XXHASH_INCLUDE_DIR xxhash.h xxhash.h)
include(devices/device_list.cmake)
set(TIC_WITH_EVERY_DEVICE ${TIC_WITH_EVERY_DEVICE} PARENT_SCOPE)

set(system posix)
if(WIN32)
  set(system windows)
endif()
file(GLOB core_sources CONFIGURE_DEPENDS *.cpp api/*.cpp bundle/*.cpp bundle/plan/*.cpp instance/*.cpp instance/*/*.cpp
  devices/*.cpp devices/cpu/*.cpp system/${system}*.cpp system/cpu_quota.cpp system/spare_stacks.cpp)
if(MSVC)
  enable_language(ASM_MASM)
  list(APPEND core_sources system/windows_switch.asm)
endif()
set(gpu_sources "")
if(enabled_devices)
  list(TRANSFORM enabled_devices REPLACE ".+" "devices/\\0/*.cpp" OUTPUT_VARIABLE patterns)
  file(GLOB gpu_sources CONFIGURE_DEPENDS gpu/*.cpp ${patterns})
endif()

# The library is kept small. The first of these are on the path of a CPU launch or of a field's copy, and are
# compiled for speed. The second are on no frame's path. The rest are in between.
file(GLOB hot_sources api/launches.cpp bundle/plan/*.cpp devices/cpu/cpu_executor.cpp devices/cpu/jobs.cpp
  devices/cpu/thread_pool.cpp instance/arguments.cpp instance/field_copy.cpp instance/instance.cpp system/*stack*.cpp)
file(GLOB cold_sources *.cpp api/*.cpp bundle/*.cpp devices/*.cpp devices/cpu/cpu_device.cpp devices/cpu/race_checker.cpp devices/cpu/variants.cpp
  instance/cells/*.cpp instance/contents.cpp instance/creation.cpp instance/field_view.cpp instance/handle.cpp instance/messages.cpp
  instance/output.cpp instance/profile.cpp
  instance/reload/*.cpp instance/requirements.cpp instance/sizing.cpp instance/snapshot.cpp system/${system}.cpp system/cpu_quota.cpp)
set(release $<AND:$<NOT:$<CONFIG:Debug>>,$<NOT:$<BOOL:${MSVC}>>>)
set_source_files_properties(${core_sources} ${gpu_sources} PROPERTIES COMPILE_OPTIONS $<${release}:-Os>)
set_source_files_properties(${cold_sources} PROPERTIES COMPILE_OPTIONS $<${release}:-Oz>)
set_source_files_properties(${hot_sources} PROPERTIES COMPILE_OPTIONS $<${release}:-O2>)

if(MINGW)
  # GCC takes MinGW's read of the thread's block for one through a null pointer.
  set_property(SOURCE system/windows_stack.cpp APPEND PROPERTY COMPILE_OPTIONS -Wno-array-bounds)
endif()

# The shared library is optimised whole where the linker is LLD. The objects keep their machine code too, for the static
# one.
include(CheckLinkerFlag)
if(CMAKE_CXX_COMPILER_ID STREQUAL Clang AND CMAKE_SYSTEM_NAME STREQUAL Linux AND NOT TIC_SANITIZER
    AND CMAKE_BUILD_TYPE STREQUAL Release)
  check_linker_flag(CXX "-Werror;-flto;-ffat-lto-objects;LINKER:--icf=safe,--fat-lto-objects" TIC_LINKS_WHOLE_PROGRAM)
endif()

function(add_runtime_objects name)
  set(root ${CMAKE_CURRENT_FUNCTION_LIST_DIR})
  add_library(${name} OBJECT ${ARGN})
  target_include_directories(${name} PRIVATE ${root} ${root}/include)
  target_include_directories(${name} SYSTEM PRIVATE ${tic_BINARY_DIR}/runtime_lib/borrowed_headers)
  target_link_libraries(${name} PRIVATE Threads::Threads)
  target_compile_definitions(${name} PRIVATE TIC_VERSION="${PROJECT_VERSION}")
  set_target_properties(${name} PROPERTIES
    POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
  if(MSVC)
    target_compile_definitions(${name} PRIVATE NOMINMAX)
    return()
  endif()
  # Frame pointers make the tables for unwinding a third smaller.
  target_compile_options(${name} PRIVATE -Wpedantic -ffunction-sections -fdata-sections
    "$<$<AND:$<CONFIG:Release>,$<PLATFORM_ID:Linux>>:-fno-asynchronous-unwind-tables;-fno-omit-frame-pointer;-momit-leaf-frame-pointer>"
    "$<$<BOOL:${TIC_LINKS_WHOLE_PROGRAM}>:-flto;-ffat-lto-objects>")
endfunction()

# A DLL exports what the headers declare. The objects say nothing of it, since the static library has them too.
function(write_definitions file)
  set(names "")
  foreach(header IN ITEMS runtime ${enabled_devices})
    file(STRINGS ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/include/tic/${header}.h declarations REGEX "^TIC_API ")
    string(REGEX MATCHALL "tic_[a-z0-9_]+\\(" own "${declarations}")
    list(APPEND names ${own})
  endforeach()
  string(REGEX REPLACE "\\(;?" "\n" names "${names}")
  file(CONFIGURE OUTPUT ${file} CONTENT "EXPORTS\n${names}")
endfunction()

# Links the objects that are the same in every build with those of `device_objects`.
function(add_shared_runtime name device_objects)
  add_library(${name} SHARED $<TARGET_OBJECTS:tic_runtime_objects> $<TARGET_OBJECTS:${device_objects}>)
  target_link_libraries(${name} PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
  set_target_properties(${name} PROPERTIES LINKER_LANGUAGE CXX)
  if(WIN32)
    write_definitions(${name}.def)
    target_sources(${name} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${name}.def)
    # So that the DLL needs only the system's libraries.
    target_link_options(${name} PRIVATE "$<$<BOOL:${MINGW}>:-static;LINKER:--gc-sections>")
    return()
  elseif(APPLE)
    return()
  endif()
  # Hidden visibility alone would still export the standard library's templates.
  set(exports ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/api/exports.map)
  target_link_options(${name} PRIVATE "LINKER:--version-script=${exports}" LINKER:--gc-sections
    "$<$<BOOL:${TIC_LINKS_WHOLE_PROGRAM}>:-flto;-ffat-lto-objects;LINKER:--icf=safe,-O2>")
  set_target_properties(${name} PROPERTIES LINK_DEPENDS ${exports})
endfunction()

add_runtime_objects(tic_runtime_objects ${core_sources})
write_device_list(device_list.cpp ${enabled_devices})
add_runtime_objects(tic_device_objects ${CMAKE_CURRENT_BINARY_DIR}/device_list.cpp ${gpu_sources})

add_library(tic_runtime STATIC $<TARGET_OBJECTS:tic_runtime_objects> $<TARGET_OBJECTS:tic_device_objects>)
target_link_libraries(tic_runtime PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
if(TIC_LINKS_WHOLE_PROGRAM)
  # A program's linker may be too old to read it.
  add_custom_command(TARGET tic_runtime POST_BUILD
    COMMAND ${CMAKE_OBJCOPY} --remove-section=.llvm.lto $<TARGET_FILE:tic_runtime> VERBATIM)
endif()
add_shared_runtime(tic_runtime_shared tic_device_objects)
foreach(name runtime runtime_shared)
  add_library(tic::${name} ALIAS tic_${name})
  # Generated headers include <tic/math.h>, which is also part of the language.
  target_include_directories(tic_${name} PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/compiler/include> $<INSTALL_INTERFACE:include>)
  set_target_properties(tic_${name} PROPERTIES OUTPUT_NAME tic_runtime EXPORT_NAME ${name} LINKER_LANGUAGE CXX)
endforeach()
# For a project that enables only C.
if(APPLE OR ANDROID)
  target_link_libraries(tic_runtime INTERFACE "$<$<LINK_LANGUAGE:C>:c++;m>")
elseif(NOT MSVC)
  target_link_libraries(tic_runtime INTERFACE "$<$<LINK_LANGUAGE:C>:stdc++;m>")
endif()
if(WIN32)
  # Names that Microsoft's tools expect, and that the static library does not take.
  set_target_properties(tic_runtime_shared PROPERTIES PREFIX "" IMPORT_PREFIX "" IMPORT_SUFFIX .lib)
  set_target_properties(tic_runtime PROPERTIES OUTPUT_NAME tic_runtime_static)
endif()
set_target_properties(tic_runtime_shared PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
