foreach(part core glsl msl)
  find_package(spirv_cross_${part} REQUIRED GLOBAL)
endforeach()

target_sources(tic_codegen PRIVATE translate.cpp)
# These static libraries do not declare what they need of each other, so the order matters.
target_link_libraries(tic_codegen PRIVATE spirv-cross-msl spirv-cross-glsl spirv-cross-core)
