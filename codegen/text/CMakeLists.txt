target_sources(tic_codegen PRIVATE c.cpp c_dialect.cpp hlsl.cpp hlsl_images.cpp identifiers.cpp printer.cpp speller.cpp)
