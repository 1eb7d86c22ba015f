set(data ${PROJECT_SOURCE_DIR}/testdata)

# Checks a file's shaders for each target in CHECK, and runs its tests on each in RUN.
function(add_format_tests file)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "CHECK;RUN")
  cmake_path(GET file STEM stem)
  foreach(target IN LISTS arg_CHECK)
    add_python_test(export/${stem}/check-${target} formats.py check ${target} ${data}/${file})
  endforeach()
  foreach(target IN LISTS arg_RUN)
    add_python_test(export/${stem}/run-${target} formats.py run ${target} ${data}/${file})
  endforeach()
endfunction()

set(formats vulkan opengl gles hlsl msl)
# The language tests run these three on OpenGL.
foreach(stem control_flow springs textures)
  add_format_tests(acceptance/${stem}.tk CHECK ${formats} RUN gles)
endforeach()
add_format_tests(acceptance/groups.tk CHECK gles hlsl msl RUN gles)
add_format_tests(acceptance/algorithms.tk CHECK gles hlsl msl RUN gles)
add_format_tests(export/translation.tk CHECK ${formats} RUN opengl gles)
add_format_tests(export/random.tk CHECK ${formats} RUN gles)
add_format_tests(language/special_floats.tk CHECK gles hlsl msl RUN gles)
add_format_tests(language/quotients.tk CHECK hlsl RUN gles)
# Without these extensions there is no `precise`, and Mesa rearranges what it can.
set_property(TEST export/special_floats/run-gles export/quotients/run-gles APPEND PROPERTY ENVIRONMENT
  "MESA_EXTENSION_OVERRIDE=-GL_EXT_gpu_shader5 -GL_OES_gpu_shader5")
add_format_tests(export/bindings.tk CHECK ${formats})
add_format_tests(export/doubles.tk CHECK opengl RUN opengl)
