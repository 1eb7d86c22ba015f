# The runtime uses other projects as headers only. Each gets a link in a folder of its own, so that a cross
# build can use the host's copies without seeing the host's other headers.
set(borrowed ${CMAKE_CURRENT_BINARY_DIR}/borrowed_headers)
file(MAKE_DIRECTORY ${borrowed})
function(borrow_headers variable file)
  find_path(${variable} ${file} HINTS $ENV{VULKAN_SDK}/include PATHS /usr/include CMAKE_FIND_ROOT_PATH_BOTH REQUIRED)
  foreach(name IN LISTS ARGN)
    file(CREATE_LINK ${${variable}}/${name} ${borrowed}/${name} SYMBOLIC)
  endforeach()
endfunction()
borrow_headers(TIC_JSON_INCLUDE_DIR nlohmann/json.hpp nlohmann)
borrow_headers(TIC_XXHASH_INCLUDE_DIR xxhash.h xxhash.h)
borrow_headers(TIC_VULKAN_INCLUDE_DIR vulkan/vulkan_core.h vulkan vk_video)
borrow_headers(TIC_EGL_INCLUDE_DIR EGL/egl.h EGL KHR)
borrow_headers(TIC_OPENGL_INCLUDE_DIR GL/glcorearb.h GL)

set(system linux)
if(WIN32)
  set(system windows)
endif()
# These run once, or spend their time in a driver, so they are compiled for size.
file(GLOB cold_sources CONFIGURE_DEPENDS bundle/*.cpp cells/*.cpp reload/*.cpp cuda/*.cpp opengl/*.cpp device_choice.cpp
  device.cpp log.cpp messages.cpp packed_arrays.cpp recording.cpp profile.cpp requirements.cpp cpu/variants.cpp vulkan/*.cpp
  system/${system}.cpp system/cpu_quota.cpp)
set_source_files_properties(${cold_sources} PROPERTIES COMPILE_OPTIONS
  "$<$<NOT:$<CONFIG:Debug>>:-Os>;$<$<AND:$<CONFIG:Release>,$<PLATFORM_ID:Linux>>:-fno-asynchronous-unwind-tables>")

file(GLOB sources CONFIGURE_DEPENDS *.cpp cpu/*.cpp plan/*.cpp system/${system}_stack.cpp
  system/spare_stacks.cpp)
add_library(tic_runtime_objects OBJECT ${sources} ${cold_sources})
target_include_directories(tic_runtime_objects PRIVATE . include)
target_include_directories(tic_runtime_objects SYSTEM PRIVATE ${borrowed})
target_link_libraries(tic_runtime_objects PRIVATE Threads::Threads)
target_compile_definitions(tic_runtime_objects PRIVATE TIC_VERSION="${PROJECT_VERSION}")
target_compile_options(tic_runtime_objects PRIVATE -ffunction-sections -fdata-sections)
set_target_properties(tic_runtime_objects PROPERTIES
  POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)

add_library(tic_runtime STATIC $<TARGET_OBJECTS:tic_runtime_objects>)
add_library(tic_runtime_shared SHARED $<TARGET_OBJECTS:tic_runtime_objects>)
foreach(name runtime runtime_shared)
  add_library(tic::${name} ALIAS tic_${name})
  # Generated headers include <tic/math.h>, which is also part of the language.
  target_include_directories(tic_${name} PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/compiler/include> $<INSTALL_INTERFACE:include>)
  target_link_libraries(tic_${name} PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
  set_target_properties(tic_${name} PROPERTIES OUTPUT_NAME tic_runtime EXPORT_NAME ${name} LINKER_LANGUAGE CXX)
endforeach()
# For a project that enables only C.
target_link_libraries(tic_runtime INTERFACE "$<$<LINK_LANGUAGE:C>:stdc++;m>")

# Hidden visibility alone would still export the standard library's templates.
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_link_options(tic_runtime_shared PRIVATE "LINKER:--version-script=${exports}" LINKER:--gc-sections)
set_target_properties(tic_runtime_shared PROPERTIES
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR} LINK_DEPENDS ${exports})
