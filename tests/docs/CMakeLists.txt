foreach(suite blocks links checker)
  add_python_test(docs/${suite} -m unittest test_${suite})
endforeach()
exclude_from_sanitizers("it builds projects that have no sanitizer" docs/blocks)
