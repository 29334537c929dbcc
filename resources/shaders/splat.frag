flat in vec4 colour;
flat in vec4 disc;

void main() {
  vec2 offset = 2.0 * gl_PointCoord - 1.0;
  float recess = dot(disc.xy, offset);
  float from_centre = dot(offset, offset) + recess * recess;
  if (from_centre > 1.0 && disc.w * pixels_per_unit(disc.z) > 1.01) discard;
  // Slightly domed, so that of two discs in one plane the nearer centre wins.
  gl_FragDepth = packed_depth(disc.z + (recess + 0.12 * from_centre) * disc.w);
  gl_FragData[0] = vec4(with_hatching(colour.rgb, colour.a, gl_FragCoord.xy), 1.0);
}
