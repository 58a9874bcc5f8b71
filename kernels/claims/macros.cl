constant uint values[] = {VALUES};

kernel void macros(global uint* out) {
  out[get_global_id(0)] = values[get_global_id(0)];
}
