/* Small model files, written as text in the tests. */
#ifndef CLEAVE_TESTS_MODEL_LOADING_H
#define CLEAVE_TESTS_MODEL_LOADING_H

#include <cleave/cleave.h>

#include "scene/scene.h"
#include "support/test.h"

/* Accessor 0 holds the triangle (0 0 0), (1 0 0), (0 1 0). Give the others, each after a comma. */
#define ACCESSORS(others) \
    "'accessors':[{'bufferView':0,'componentType':5126,'count':3,'type':'VEC3'}" others "],"

/* An accessor of the test's own data, which is view 1. */
#define DATA(offset, component_type, count, type)                                \
    ",{'bufferView':1,'byteOffset':" #offset ",'componentType':" #component_type \
    ",'count':" #count ",'type':'" #type "'}"

#define MESH(attributes, rest) \
    "'meshes':[{'primitives':[{'attributes':{'POSITION':0" attributes "}" rest "}]}],"

#define ONE_NODE "'nodes':[{'mesh':0}]"
#define TRIANGLE ACCESSORS("") MESH("", "")

#define VALUES(type, ...) (const type[]){__VA_ARGS__}, sizeof((const type[]){__VA_ARGS__})
#define NO_VALUES NULL, 0

/* Writes a .gltf with these members, where ' stands for ", and gives its path. */
const char *gltf_file(const char *members, const void *data, size_t size);

/* Fails on any warning. Also checks that each failed allocation gives a clean error. */
Scene *load_model(const char *path);

/* In strict mode, so that warnings count. */
void assert_model_refused(const char *path, const char *reason);

void assert_vector(Vec3 actual, float x, float y, float z);

/* Where a corner of an object lies, in glTF's axes. */
Vec3 corner_of(const Scene *scene, size_t object, size_t corner);

#endif
