kernel void add_index(global uint* words) {
  words[get_global_id(0)] += get_global_id(0);
}

kernel void mix_in(global uint* word, uint value) {
  *word = *word * 31 + value;
}
