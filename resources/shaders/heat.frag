uniform samplerBuffer fits;  // the heat comes first in each
uniform vec2 cells;          // columns and rows
uniform vec2 corner;         // of the first cell, in the target's pixels from its top left
uniform vec2 cell_size;
uniform float high;
uniform vec3 ramp[6];

void main() {
  vec2 cell = (vec2(gl_FragCoord.x, viewport.y - gl_FragCoord.y) - corner) / cell_size;
  if (any(lessThan(cell, vec2(0.0))) || any(greaterThanEqual(cell, cells))) discard;
  // A pixel that covers several columns shows the hottest, so that no peak is lost.
  float reach = clamp(0.5 / cell_size.x - 0.5, 0.0, 32.0);
  float heat = 0.0;
  for (int column = int(max(cell.x - reach, 0.0)); column <= int(min(cell.x + reach, cells.x - 1.0)); ++column)
    heat = max(heat, texelFetch(fits, int(cell.y) * int(cells.x) + column).r);
  float place = min(heat / high, 1.0) * 5.0;
  int stop = min(int(place), 4);
  gl_FragData[0] = vec4(mix(ramp[stop], ramp[stop + 1], place - float(stop)), 1.0);
}
