// Lays the splats over the background, fills the holes between them, and adds eye-dome lighting.

uniform sampler2D colours;
uniform sampler2D depths;
uniform vec3 top_colour;
uniform vec3 bottom_colour;
uniform float eye_dome;

ivec2 within(ivec2 pixel) { return clamp(pixel, ivec2(0), ivec2(viewport) - 1); }
float depth_at(ivec2 pixel) { return unpacked_depth(texelFetch(depths, within(pixel), 0).r); }

// How steeply four pixels around this one rise above it, a quarter turn apart. A slope does not depend on the
// scene's size or distance, and is zero on a plane that faces the camera.
vec4 rises(ivec2 pixel, float depth, ivec2 arm) {
  ivec2 across = ivec2(-arm.y, arm.x);
  vec4 others = vec4(depth_at(pixel + arm), depth_at(pixel - arm), depth_at(pixel + across), depth_at(pixel - across));
  return (depth - others) * pixels_per_unit(min(min(others.x, others.y), min(others.z, others.w))) / length(vec2(arm));
}

bool is_hole(vec4 rise) { return min(min(rise.x, rise.y), min(rise.z, rise.w)) > 6.0; }

void main() {
  ivec2 pixel = ivec2(gl_FragCoord.xy);
  ivec2 near_arm = ivec2(max(1.4 * pixel_ratio + 0.5, 1.0), 0);
  ivec2 far_arm = ivec2(max(1.6 * pixel_ratio + 0.5, 1.0));
  float depth = depth_at(pixel);
  vec4 rise = rises(pixel, depth, near_arm);
  ivec2 filler = is_hole(rise) ? near_arm : is_hole(rises(pixel, depth, far_arm)) ? far_arm : ivec2(0);
  vec4 splat = texelFetch(colours, within(pixel + filler), 0);
  vec3 background = mix(bottom_colour, top_colour, gl_FragCoord.y / viewport.y);
  float shadow = filler != ivec2(0) ? 0.0 : dot(clamp(rise - 0.15, 0.0, 9.0), vec4(0.25));
  gl_FragData[0] = vec4(mix(background, splat.rgb / (1.0 + eye_dome * shadow), splat.a), 1.0);
}
