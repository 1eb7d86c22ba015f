file(GLOB sources CONFIGURE_DEPENDS *.cpp ptx/*.cpp)
add_library(tic_cuda_double SHARED ${sources})
target_include_directories(tic_cuda_double PRIVATE .)
target_precompile_headers(tic_cuda_double PRIVATE <algorithm> <functional> <map> <memory> <mutex> <sstream> <vector>)
target_link_libraries(tic_cuda_double PRIVATE Threads::Threads)
# The interpreter rounds each PTX instruction as it says.
target_compile_options(tic_cuda_double PRIVATE -ffp-contract=off)
set_target_properties(tic_cuda_double PROPERTIES
  OUTPUT_NAME cuda SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY ${TIC_CUDA_DOUBLE_DIR} CXX_VISIBILITY_PRESET hidden)
# Its handles are not the types that the runtime declares, as a real driver's are not.
target_compile_options(tic_cuda_double PRIVATE $<$<BOOL:${TIC_SANITIZER}>:-fno-sanitize=function>)
