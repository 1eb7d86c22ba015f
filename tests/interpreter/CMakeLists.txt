set(data ${PROJECT_SOURCE_DIR}/testdata)

add_executable(faulty_compiler faulty_compiler.cpp)
target_link_libraries(faulty_compiler PRIVATE tic_interpret tic_codegen tic_llvm)
target_compile_options(faulty_compiler PRIVATE -O0)
