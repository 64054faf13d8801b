/* The machine's processor and memory, and threads to run on it. */
#ifndef CLEAVE_BASE_MACHINE_H
#define CLEAVE_BASE_MACHINE_H

#include <pthread.h>
#include <stddef.h>
#include <stdint.h>

/* The cores that this process may run on. */
int core_count(void);

/* 0 if it is not known. */
uint64_t machine_memory_bytes(void);

/* For the names of locks in folders that several machines share. */
void machine_name(char *name, size_t size);
void machine_cpu_name(char *name, size_t size);

/* This process's number. */
int64_t process_id(void);

/* As pthread_create, but with the stack that Linux gives: macOS and Windows give far less. */
int thread_start(pthread_t *thread, void *(*function)(void *), void *argument);

#endif
