import type { AnalysisExport, ExportOptions, SaveOptions } from "polytopic";
import type { Project } from "../project/project.js";
import type { ComparisonExports } from "../views/analysis-source.js";
import { listOtherColumns } from "../views/variables/variables.js";

/** The Compare view's files, as jobs of the project, so that they have the topics' labels. */
export function createComparisonExports(
  project: Project,
  getSharingOptions: () => SaveOptions,
): ComparisonExports {
  const exportFile = (format: AnalysisExport, options: ExportOptions) =>
    project.runWithModel("export", async ({ analysis }, _entry, signal) =>
      analysis?.export(format, { ...options, signal }),
    );
  return {
    exportTrends: (topic, options) =>
      exportFile("trends-csv", { ...options, ...getSharingOptions(), topic }),
    exportEffects: (format, options) => exportFile(format, { ...options, ...getSharingOptions() }),
    async exportRegressionData() {
      const table = project.currentEntry?.tableVersion?.table;
      if (!table) return undefined;
      const columns = listOtherColumns(table).map((name) => ({
        name,
        values: table.documentColumn(name),
      }));
      return exportFile("documents-csv", { columns, unshrunk: true });
    },
  };
}
