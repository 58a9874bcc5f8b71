// 1 for each macro that is defined, 0 for one that is not, -1 for a feature macro with another value than 1.
__kernel void macros(__global int* found) {
#ifdef cl_khr_fp64
  found[0] = 1;
#else
  found[0] = 0;
#endif
#ifdef cl_amd_fp64
  found[1] = 1;
#else
  found[1] = 0;
#endif
#ifdef __opencl_c_fp64
  found[2] = __opencl_c_fp64 == 1 ? 1 : -1;
#else
  found[2] = 0;
#endif
}
