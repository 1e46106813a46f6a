/** After Okabe and Ito's colours for colour-blind readers: those that show on white and on black. */
const COLOURS = ["#2a86c4", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#8a8a8a"];
const DASHES = ["", "7 3", "2 3", "9 3 2 3"];
const UNDERLINES = ["solid", "dashed", "dotted", "double", "wavy"];

export const COLOUR_COUNT = COLOURS.length;

export const getColour = (index: number) => COLOURS[index % COLOURS.length] as string;

/** Lines and words differ by pattern too, so colour is never the only cue. */
export const getDashArray = (index: number) => DASHES[index % DASHES.length] || undefined;
export const getUnderlineStyle = (index: number) => UNDERLINES[index % UNDERLINES.length] as string;
