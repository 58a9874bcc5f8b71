kernel void copy_bytes(global const uchar* from, global uchar* to, uint size) {
  for (size_t i = get_global_id(0); i < size; i += get_global_size(0)) to[i] = from[i];
}
