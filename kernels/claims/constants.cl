kernel void constants(global T* out) {
  STORES
}
