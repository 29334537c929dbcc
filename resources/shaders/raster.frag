// Colours the fragments that the rasteriser has left, and gives OpenGL their depths.

uniform samplerBuffer fragments;

void main() {
  ivec2 pixel = ivec2(gl_FragCoord.x, viewport.y - gl_FragCoord.y);
  vec4 fragment = texelFetch(fragments, pixel.y * int(viewport.x) + pixel.x);  // as in Fragment
  if (fragment.w < 0.0) discard;
  vec3 normal = (vec3((ivec3(int(fragment.z)) >> ivec3(16, 8, 0)) & 255) - 128.0) / 127.0;
  vec3 ray = vec3(perspective != 0 ? (gl_FragCoord.xy - 0.5 * viewport) / focal : vec2(0.0), 1.0);
  vec3 colour = point_colour(vec3(fragment.y), normal, fragment.y, ray);
  gl_FragDepth = packed_depth(fragment.x);
  gl_FragData[0] = vec4(with_hatching(colour, float(int(fragment.w) & selection_bit), gl_FragCoord.xy), 1.0);
}
