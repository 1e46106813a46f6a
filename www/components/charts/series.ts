export interface Point {
  x: number;
  y: number;
  /** The ends of an interval around `y`. */
  low?: number | undefined;
  high?: number | undefined;
  /** There is no data between the previous point and this one. */
  afterGap?: boolean;
  /** Shown on hovering. */
  description?: string;
  onpick?: () => void;
}

export interface Series {
  name: string;
  points: Point[];
}

export interface Axis {
  label: string;
  format: (value: number) => string;
  /** Whether a line chart's x has ticks between whole numbers. */
  isContinuous?: boolean;
}
