#include "gpu/project/removal.hpp"

#include "gpu/cloud/normals_report.hpp"

namespace urchin::project {

void report_removal(std::size_t before, std::size_t left, Json& summary, std::vector<Finding>& findings) {
  summary.update({{"input_points", before}, {"points", left}, {"removed", before - left}});
  findings.insert(findings.begin(),
                  {{"kept", counted(left, "point")}, {"removed", counted(before - left, "point")}});
}

std::string note_on_unplaced(std::size_t rows) {
  return "Also removed: " + counted(rows, "row") + " without a position.";
}

void keep_only(const RowSet& kept, const std::string& deed, Work& work) {
  const std::size_t before = work.item.kept_rows();
  work.item.deleted = work.item.deleted | kept.complement(work.item.rows());
  work.title = deed + " to " + counted(work.item.kept_rows(), "point");
  report_removal(before, work.item.kept_rows(), work.summary, work.findings);
}

void TiledRemoval::apply(Work& work, std::size_t piece) const {
  const RawVector<clean::Verdict> verdicts = selection_.verdicts_of(piece);
  work.item.deleted = RowSet().complement(verdicts.size()).those_where([&verdicts](std::size_t row) {
    return verdicts[row] != clean::Verdict::kept;
  });
}

void TiledRemoval::report(const RowTotals& totals, TiledReport& report) const {
  describe_(selection_, report);
  report_removal(totals.read, totals.written, report.summary, report.findings);
  const tiles::Cutting& cutting = selection_.cutting();
  std::size_t unplaced = cutting.survey().rows();
  for (const clean::Verdict verdict :
       {clean::Verdict::kept, clean::Verdict::outlier, clean::Verdict::detached})
    unplaced -= selection_.count(verdict);
  if (unplaced > 0) report.notes.push_back(note_on_unplaced(unplaced));
  report.summary.update({{"parts", cutting.layout().tiles()}, {"halo_points", cutting.halo_points()}});
  report.findings.push_back({"parts", grouped(cutting.layout().tiles())});
  if (const std::size_t tiles = selection_.host_tiles(); tiles > 0)
    report.notes.push_back(cloud::note_on_host_tiles(tiles));
}

}  // namespace urchin::project
