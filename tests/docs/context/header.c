#include <effects.h>

TicDevice* device;
TicBundle* bundle;
tic_vec3 wind[4096], positions[4096];
