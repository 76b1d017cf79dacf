// What page/mod.rs and page/scene.rs write. Every rule was applied before that, so the player has none.
// Notebooks store this, and the extension plays what they stored: a change needs a new version, beside this one.

type GL = WebGL2RenderingContext;

interface Texels {
  size: number[];
  format: number;
  type: number;
  bytes: string;
}

interface Motion {
  across: number[];
  around: number[][] | null;
  zooms: boolean;
}

/** The control that overrides a call's values. */
interface Driver {
  control: number;
  scale?: number[];
  motion?: Motion;
}

interface Pass {
  id: string;
  width: number;
  height: number;
  samples: number;
  /** The attachment point, the internal format and the planes of each. Depth is last. */
  attachments: number[][];
  /** What a snapshot holds, by attachment point. */
  contents: Record<number, Texels> | null;
  /** The output with which its one draw fills the buffer that has the pass's id. */
  capture: { varying: string; bytes: number } | null;
  calls: Record<string, any>[];
  driven: Record<number, Driver>;
}

interface Picture {
  size: number[];
  internal: number;
  levels: number;
  /** Each is a whole level of texels, or one layer that a pass draws. */
  parts: { level: number; layer: number; texels?: Texels; pass: string; attachment: number }[];
}

interface Control {
  label: string;
  kind: any;
  start: number[];
  zooms: boolean;
}

interface Scene {
  /** Each after those that it reads. */
  passes: Pass[];
  shown: string;
  controls: Control[];
  /** Between frames, the first pass or buffer of each pair takes the contents of the second. */
  feedback: string[][];
}

interface Parameter {
  name: string;
  widget: "slider" | "menu" | "tickBox";
  values: string[];
}

interface Panel {
  version: 1;
  parameters: Parameter[];
  /** One for each combination of values. The last parameter changes fastest. */
  variants: (Scene | { png: string })[];
  /** Programs, buffers and pictures, by id. */
  resources: Record<string, any>;
}
