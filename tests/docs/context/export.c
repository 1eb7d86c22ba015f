#define GL_GLEXT_PROTOTYPES
#include <GL/glcorearb.h>

GLuint program, groups, buffers[8], words[32];
int binding_count, push_size;
