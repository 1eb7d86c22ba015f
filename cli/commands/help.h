// The prose of --help.
#pragma once

namespace tic::cli::help {

inline constexpr char tic_footer[] = R"(Examples:
  tic build mpm.tk --target cpu,vulkan
  tic run mpm.tic --target cpu --call 'init()' --save position=start.npy
  tic test springs.tk --target all

'tic SUBCOMMAND --help' lists a subcommand's options.
Exit status: 0 success, 1 a fault in the input or a failed run, 2 wrong usage.)";

inline constexpr char tic_run_footer[] = R"('tic-run DIR ...' is short for 'tic-run run DIR ...'.

Examples:
  tic-run mpm.tic --target vulkan --call 'init()' --save position=start.npy
  tic-run test springs.tic --target all

'tic-run SUBCOMMAND --help' lists a subcommand's options.
Exit status: 0 success, 1 a fault in the input or a failed run, 2 wrong usage.)";

inline constexpr char build_examples[] = R"(Examples:
  tic build mpm.tk --target all
  tic build mpm.tk --target cpu -o out/mpm.tic -DPARTICLES=20000 --fast-math)";

inline constexpr char check_examples[] = R"(Example:
  tic check mpm.tk -Iinclude)";

inline constexpr char inspect_examples[] = R"(Example:
  tic inspect mpm.tic)";

inline constexpr char run_values[] = R"(Values:
  numbers     3  -1.5  0.5f  0xff  inf  true
  aggregates  vec2(1, 2)  vec3(0)  {1, {2, 3}}  {.mass = 2}  [[1, 0], [0, 1]]
  arrays      wind.npy  photo.png  [1, 2, 3]  zeros(64, 64)
  textures    photo.png  volume.npy  blank(WIDTH, HEIGHT)
  each frame  frame  time  dt  mouse  mouse_left  mouse_right  key(w)  key(space)

Examples:
)";

// Each follows the program's name.
inline constexpr const char* run_examples[] = {
    "run mpm.tic --target cpu --call 'init()' \\\n"
    "    --repeat 50 --call 'advance()' --call 'draw()' --save image=mpm.png",
    "run toy.tic --target vulkan --call 'init()' --show image --call 'step(mouse, mouse_left)'",
    "run blur.tic --target vulkan --set radius=3 \\\n"
    "    --call 'blur(photo.png, zeros(480, 640))' --save output=blurred.png"};

inline constexpr const char* test_examples[] = {
    "test springs.tic --target all", "test springs.tic --target cpu --cpu-variant all --threads 1"};

inline constexpr char doctor_footer[] =
    R"(Exit status: 1 if a driver or device is broken, or one asked for by name is missing; otherwise 0.

Examples:
)";

inline constexpr const char* doctor_examples[] = {"doctor", "doctor --target cuda --device 1 --json"};

}  // namespace tic::cli::help
