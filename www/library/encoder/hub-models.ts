// The published models behind the built-in encoders. Both are under the Apache License 2.0.
import type { EncoderName } from "./types.js";

interface HubModel {
  repository: string;
  sha256ByPath: Record<string, string>;
  hasFourBitTable: boolean;
  quantizedSha256: string;
}

export const HUB_MODELS: Record<EncoderName, HubModel> = {
  english: {
    repository: "sentence-transformers/all-MiniLM-L6-v2",
    sha256ByPath: {
      "config.json": "953f9c0d463486b10a6871cc2fd59f223b2c70184f49815e7efbcab5d8908b41",
      "sentence_bert_config.json":
        "fc1993fde0a95c24ec6c022539d41cf6e2f7c9721e5415d6fb6897472a9cd4b7",
      "1_Pooling/config.json": "4be450dde3b0273bb9787637cfbd28fe04a7ba6ab9d36ac48e92b11e350ffc23",
      "tokenizer.json": "be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037",
      "model.safetensors": "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
    },
    hasFourBitTable: false,
    quantizedSha256: "1d2bfc279cce3c50078d54ec31a203603a876115c92ccda2aa46741c3dd450d8",
  },
  multilingual: {
    repository: "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    sha256ByPath: {
      "config.json": "6300193cb75e01cf80c96decef7187dfb33094d97cc1490b7ead6ff134476e4e",
      "sentence_bert_config.json":
        "70f4448f31320443fe3557cacea5abf2dcc4915dda8c80646bec9f3bb0aa5a1f",
      "1_Pooling/config.json": "4be450dde3b0273bb9787637cfbd28fe04a7ba6ab9d36ac48e92b11e350ffc23",
      "tokenizer.json": "2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8",
      "model.safetensors": "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b",
    },
    hasFourBitTable: true,
    quantizedSha256: "535dbdbc73b9c17756dd4cf84c66c33179236a6f24ab6db5c66fa6979b77d5dc",
  },
};
