/** Little-endian floats. They are copied, because a frame's bytes need not be aligned. */
export function floats(bytes: Uint8Array, wide: boolean): Float32Array | Float64Array {
  const { buffer } = new Uint8Array(bytes);
  return wide ? new Float64Array(buffer) : new Float32Array(buffer);
}
