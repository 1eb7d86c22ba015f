foreach(suite Examples Rebuilds Packages FetchedRuntime)
  add_python_test(package/${suite} -m unittest test_package.${suite})
  exclude_from_sanitizers("it builds projects that have no sanitizer" package/${suite})
endforeach()

# The tests build the examples against the installed package. These copies give the linter their commands.
foreach(example c_program glm_engine lockstep vulkan_renderer without_runtime)
  add_subdirectory(${PROJECT_SOURCE_DIR}/examples/${example} ${example})
endforeach()
add_test(NAME package/glm_engine COMMAND bounce)
set_tests_properties(package/glm_engine PROPERTIES PASS_REGULAR_EXPRESSION "^300 bounces; the ball lies at x = 0.8")
add_test(NAME package/lockstep COMMAND lockstep)
set_tests_properties(package/lockstep PROPERTIES
  PASS_REGULAR_EXPRESSION "^in step at each of 240 ticks, after [1-9][0-9]* and [1-9][0-9]* rollbacks")
