// The mouth's poses, in the units of templates/sounds/_side.html: x runs from the lips to the throat
// and y runs down. The tooth tip is at (98, 205), the ridge behind it at (126, 172), the hard palate
// at (175, 146) and the soft palate at (250, 150).
//
// `tongue` is its tip, blade, front, middle, back, upper root and lower root. `jaw` runs from shut
// to wide and `round` from spread (-1) to rounded (1). `gap` is between the lips. `tuck` puts the
// lower lip on the upper teeth.

function pose(tongue, jaw, gap, { round = 0, tuck = 0 } = {}) {
  return { tongue: tongue.split(", ").map((point) => point.split(" ").map(Number)), jaw, gap, round, tuck };
}

const RESTING = "120 215, 143 200, 177 188, 215 186, 252 205, 271 245, 268 290";

export const POSES = {
  rest: pose(RESTING, 0.3, 14),

  bilabial: pose(RESTING, 0.15, 0),
  labiodental: pose(RESTING, 0.2, 10, { tuck: 1 }),
  dental: pose("86 212, 116 204, 165 191, 210 187, 248 206, 266 246, 264 290", 0.55, 27),
  alveolar: pose("118 177, 138 168, 172 178, 212 184, 250 204, 267 245, 265 290", 0.2, 17),
  alveolar_gap: pose("117 193, 135 177, 171 178, 212 185, 250 204, 267 245, 265 290", 0.05, 15, { round: -0.5 }),
  lateral: pose("120 176, 140 180, 172 200, 214 196, 254 201, 275 245, 271 290", 0.45, 26),
  postalveolar: pose("131 172, 148 152, 178 156, 212 169, 246 197, 260 242, 260 289", 0.1, 19, { round: 0.55 }),
  postalveolar_gap: pose("130 188, 149 165, 179 159, 212 170, 246 197, 260 242, 260 289", 0.1, 21, { round: 0.55 }),
  rhotic: pose("153 172, 172 180, 195 184, 224 180, 255 201, 281 248, 280 290", 0.25, 15, { round: 0.5 }),
  palatal: pose("118 208, 137 181, 169 156, 205 154, 237 181, 249 235, 251 288", 0.15, 14, { round: -0.6 }),
  velar: pose("126 219, 150 200, 188 168, 228 145, 260 152, 271 214, 264 286", 0.35, 22),
  labiovelar: pose("136 214, 158 201, 190 175, 226 159, 258 168, 269 225, 260 288", 0.2, 8, { round: 1 }),

  high_front: pose("118 208, 137 183, 169 160, 205 158, 238 184, 250 235, 252 288", 0.15, 16, { round: -1 }),
  near_high_front: pose("120 213, 139 191, 172 170, 210 169, 243 193, 258 240, 258 289", 0.3, 21, { round: -0.5 }),
  mid_front: pose("122 219, 142 199, 174 180, 210 178, 245 200, 261 243, 261 289", 0.48, 29, { round: -0.5 }),
  low_mid_front: pose("124 225, 144 207, 176 190, 212 189, 248 210, 266 248, 265 290", 0.6, 34, { round: -0.4 }),
  low_front: pose("128 239, 148 222, 178 207, 214 208, 251 225, 273 257, 273 292", 0.92, 47, { round: -0.5 }),
  mid_central: pose("127 227, 150 214, 183 202, 220 196, 256 208, 276 248, 272 291", 0.55, 30),
  low_central: pose("131 244, 153 232, 184 221, 220 216, 257 225, 281 256, 279 292", 1, 50),
  low_back: pose("135 246, 158 239, 190 231, 227 219, 263 219, 288 252, 285 292", 1, 50, { round: 0.1 }),
  low_mid_back: pose("137 238, 161 230, 193 217, 229 200, 264 206, 285 244, 280 290", 0.8, 36, { round: 0.55 }),
  mid_back: pose("137 228, 159 217, 191 200, 228 183, 261 193, 279 237, 274 290", 0.55, 25, { round: 0.75 }),
  near_high_back: pose("131 220, 153 207, 187 186, 224 173, 257 186, 272 234, 266 289", 0.35, 18, { round: 0.65 }),
  high_back: pose("135 215, 157 202, 189 177, 225 163, 257 174, 269 227, 260 288", 0.22, 11, { round: 1 }),
};
