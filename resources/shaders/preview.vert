in vec3 position;
uniform vec3 low;
uniform vec3 high;
uniform float radius;
flat out vec3 colour;

void main() {
  vec3 centre = to_view(position);
  float height = clamp((position.z - low.z) / max(high.z - low.z, 1e-9), 0.0, 1.0);
  float nearness = (centre.z - to_view(0.5 * (low + high)).z) / max(distance(low, high), 1e-9);
  colour = mix(vec3(0.42, 0.5, 0.66), vec3(0.95, 0.95, 0.92), height) * clamp(0.72 + 1.3 * nearness, 0.3, 1.0);
  gl_PointSize = clamp(diameter_in_pixels(radius, centre), 1.5, 8.0);
  gl_Position = any(isnan(position)) ? vec4(2.0, 2.0, 2.0, 1.0) : projection * vec4(centre, 1.0);
}
