# A target that is never built. It puts the .tk file of a tic_add_kernels call into compile_commands.json. It has a
# folder to itself, so that the file's language and the project's own flags do not mix.
set(language C)
if(CMAKE_CXX_COMPILE_OBJECT)
  set(language CXX)
endif()
foreach(config IN ITEMS "" ${CMAKE_BUILD_TYPE} ${CMAKE_CONFIGURATION_TYPES})
  string(TOUPPER "CMAKE_${language}_FLAGS_${config}" variable)
  string(REGEX REPLACE "_$" "" variable "${variable}")
  set(${variable} "")
endforeach()
set_directory_properties(PROPERTIES COMPILE_DEFINITIONS "" COMPILE_OPTIONS "" INCLUDE_DIRECTORIES "")

if(TIC_HOST_COMPILER)
  file(REAL_PATH "${TIC_HOST_COMPILER}" compiler)
endif()
set(headers "$<PATH:GET_PARENT_PATH,$<PATH:GET_PARENT_PATH,${compiler}>>/include")
set(given "$<1:${flags};${arg_OPTIONS}>")

set_source_files_properties("${arg_SOURCE}" PROPERTIES LANGUAGE ${language})
add_library(${name}_for_editors OBJECT EXCLUDE_FROM_ALL "${arg_SOURCE}")
set_target_properties(${name}_for_editors PROPERTIES LINK_LIBRARIES "" UNITY_BUILD OFF)
# A plain Clang does not know tic's attributes.
target_compile_options(${name}_for_editors PRIVATE
  -xc++ -std=c++23 -D__TIC__ -Wno-unknown-attributes "-isystem${headers}" "-isystem${headers}/tic/overlay"
  "$<IF:$<IN_LIST:--debug,${given}>,-D__TIC_DEBUG__,-DNDEBUG>"
  "$<$<IN_LIST:--unchecked,${given}>:-D__TIC_UNCHECKED__>"
  "$<$<IN_LIST:--fast-math,${given}>:-D__TIC_FAST_MATH__>"
  "$<$<IN_LIST:--exact,${given}>:-D__TIC_EXACT__>"
  "$<FILTER:${given},INCLUDE,^-[DI].>")
