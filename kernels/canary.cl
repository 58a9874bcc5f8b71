// Shows whether a device still runs kernels after a hang.
kernel void canary(global uint* value) {
  *value += 1;
}
