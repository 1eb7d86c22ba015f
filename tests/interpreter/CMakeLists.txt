set(data ${PROJECT_SOURCE_DIR}/testdata)

add_executable(faulty_compiler faulty_compiler.cpp)
target_link_libraries(faulty_compiler PRIVATE tic_interpret tic_codegen tic_llvm)
target_compile_options(faulty_compiler PRIVATE -O0)

add_python_test(interpreter/faults -m unittest test_faults)
add_python_test(interpreter/liberties -m unittest test_liberties)

# Each language test, straight from the front end and after the last pass of each kind of pipeline.
file(GLOB files CONFIGURE_DEPENDS ${data}/language/*.tk ${data}/acceptance/*.tk)
foreach(file IN LISTS files)
  cmake_path(GET file STEM stem)
  cmake_path(GET file PARENT_PATH folder)
  cmake_path(GET folder FILENAME group)
  add_python_test(interpreter/${group}/${stem} stages.py ${file} -DFEW_ROUNDS)
endforeach()
add_python_test(interpreter/edges/numbers stages.py ${data}/edges/numbers.tk -DTERMS=2000 -DSAMPLES=10000)
add_python_test(interpreter/edges/gradient_edges stages.py ${data}/edges/gradient_edges.tk)
