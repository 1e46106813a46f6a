export type {
  InputChecksum,
  Operation as RecipeOperation,
  Recipe,
  TopicLabel,
} from "../generated/polytopic.js";
export { replayRecipe, type RecipeDifference, type ReplayOptions } from "./replay.js";
