#include <QJsonArray>
#include <csignal>

#include <pty.h>
#include <sys/resource.h>

#include "core/io/descriptor.hpp"
#include "tests/app/programs.hpp"
#include "tests/support/clouds.hpp"

namespace urchin::test {
namespace {

Finished run_normals(const Scratch& scratch, const QString& arguments) {
  return run_in(scratch, "urchin-cli normals " + arguments + " --backend " + backend_word());
}

void start_normals(const Scratch& scratch, QProcess& process) {
  start_in(scratch, process, program_path("urchin-cli"),
           {"normals", "in.ply", "-o", "out.ply", "--backend", backend_word()});
}

void write_input(Scratch& scratch, std::size_t count) {
  scratch.write("in.ply", cloud::cloud_from_positions(sphere(count, {0, 0, 0}, 1, 1).positions));
}

/// Text with an id column, for points of the given size around a place far from zero.
std::string survey_text(const SampledSurface& surface, double east) {
  QString text;
  for (std::size_t row = 0; row < surface.positions.size(); ++row) {
    const Vec3 point = surface.positions[row];
    text +=
        QString::asprintf("%zu,%.6f,%.6f,%.6f\n", row, east + point.x, 5400000.0 + point.y, 300.0 + point.z);
  }
  return text.toStdString();
}

}  // namespace

class CliTest : public BackendSuite {
  Q_OBJECT

 private Q_SLOTS:
  void workers_change_no_file() {
    Scratch scratch;
    write_input(scratch, 12'000);
    const auto files_with = [&](const QString& options, QJsonObject& summary) {
      summary =
          run_normals(scratch, "in.ply -o out.ply --extra confidence --graph links.csv --json " + options)
              .json();
      return contents_of(scratch.path("out.ply")) + contents_of(scratch.path("links.csv"));
    };
    QJsonObject summary;
    const std::string whole = files_with("", summary);
    QCOMPARE(summary["parts"], 1);
    QVERIFY(files_with("--devices 0,0", summary) == whole);
    const std::string tiled = files_with("--memory-budget 3MB", summary);
    QVERIFY(files_with("--memory-budget 3MB --devices 0,0,0", summary) == tiled);
    QCOMPARE_GT(summary["parts"].toInt(), 2);
    QCOMPARE_LE(summary["peak_device_bytes"].toInt(), 3'000'000);
  }

  void the_graph_and_the_tree_are_written_by_row() {
    Scratch scratch;
    Positions positions = sphere(300, {0, 0, 0}, 1, 1).positions;
    positions.insert(positions.begin(), {{NAN, 0, 0}, positions.back()});
    scratch.write("in.ply", cloud::cloud_from_positions(positions));
    QCOMPARE(run_normals(scratch, "in.ply -o out.ply --graph links.csv --tree tree.ply").status, 0);
    const QStringList lines = QString::fromStdString(contents_of(scratch.path("links.csv"))).split('\n');
    QCOMPARE(lines.size(), 300 * 16 + 3);
    QCOMPARE(lines.front(), "from,to,length,cosine");
    VERIFY_CONTAINS(lines.at(lines.size() - 2), "301,1,0,");

    const cloud::PointCloud tree = load(scratch.path("tree.ply"));
    QCOMPARE(names_of(tree.points), "x y z nx ny nz");
    const Table& edges = tree.attachments.at(0);
    QCOMPARE(edges.rows, 300U);
    for (std::size_t edge = 0; edge < edges.rows; ++edge) {
      const auto end = [&](const char* name) {
        return positions.at(static_cast<std::size_t>(edges.find(name)->at(edge)));
      };
      QCOMPARE_LT(std::abs(edges.find("length")->at(edge) - length(end("vertex1") - end("vertex2"))), 1e-6);
    }
    const Finished refused = run_normals(scratch, "in.ply -o other.ply --tree tree.vtp");
    QCOMPARE(refused.status, 1);
    VERIFY_CONTAINS(refused.err, "tree.vtp: a graph is written as .ply or .csv");
    QVERIFY(!scratch.names().contains("other.ply"));
  }

  void a_survey_keeps_its_rows_fields_and_digits_and_gains_normals() {
    Scratch scratch;
    const SampledSurface ball = sphere(3000, {0, 0, 0}, 0.05F, 1);
    const auto input =
        load(scratch.write("點雲 ä.xyz", "id,x,y,z\n" + survey_text(ball, 694386) + "3000,nan,0,0\n"));
    const Finished finished = run_normals(scratch, R"("點雲 ä.xyz" -o out.ply --k 12 --json)");
    QCOMPARE(finished.status, 0);
    QCOMPARE(finished.err, "");
    const QJsonObject summary = finished.json();
    QCOMPARE(summary["points"], 3001);
    QCOMPARE(summary["components"], 1);
    QCOMPARE(summary["invalid_normals"], 1);
    QCOMPARE(summary["k"], 12);
    QCOMPARE(summary["backend"], backend_word());
    QCOMPARE_GT(summary["stage_ms"]["neighbours"].toDouble(), 0.0);
    QCOMPARE(summary["notes"].toArray().size(), 1);

    QVERIFY(contents_of(scratch.path("out.ply")).starts_with("ply\nformat binary_little_endian 1.0\n"));
    auto output = load(scratch.path("out.ply"));
    QCOMPARE(names_of(output.points), "id x y z nx ny nz");
    QCOMPARE(percent_agreeing(normals_of(output), ball.normals), 100.0);
    QVERIFY(normals_of(output).back() == Vec3(0, 0, 0));
    output.points.fields.resize(4);
    QVERIFY(same_fields(output.points, input.points));
  }

  void detail_too_fine_for_floats_is_pointed_out() {
    Scratch scratch;
    const SampledSurface ball = sphere(2000, {0, 0, 0}, 0.05F, 1);
    scratch.write("in.xyz", "id,x,y,z\n" + survey_text(ball, 600000) + survey_text(ball, 700000));
    VERIFY_CONTAINS(run_normals(scratch, "in.xyz -o out.ply").err, "single precision");
  }

  void running_again_in_place_gives_the_same_bytes() {
    Scratch scratch;
    write_input(scratch, 20'000);
    QCOMPARE(run_normals(scratch, "in.ply -o out.ply").status, 0);
    const std::string first = contents_of(scratch.path("out.ply"));
    VERIFY_CONTAINS(run_normals(scratch, "out.ply -o out.ply").err, "replace the input's own");
    QVERIFY(contents_of(scratch.path("out.ply")) == first);
  }

  void the_summary_says_what_was_chosen() {
    Scratch scratch;
    write_input(scratch, 2000);
    VERIFY_CONTAINS(run_normals(scratch, "in.ply -o out.ply --k auto").out, "out of the solids");
    const QJsonObject summary = run_normals(scratch, "in.ply -o out.ply --json").json();
    QCOMPARE(summary["orient"], "auto");
    QCOMPARE(summary["k"], 16);
    QCOMPARE(summary["signs"]["basis"], "solids");
    QCOMPARE_LT(std::abs(summary["sampling"]["spacing"].toDouble() - 0.08), 0.003);
  }

  void viewpoints_pins_and_the_files_normals_decide_the_side() {
    Scratch scratch;
    const SampledSurface ball = sphere(2000, {0, 0, 0}, 1, 1);
    scratch.write("in.xyz", "id,x,y,z\n" + survey_text(ball, -694386));
    const auto outward = [&](const QString& arguments) {
      const int status = run_normals(scratch, arguments + " -o out.ply").status;
      return status == 0 ? percent_agreeing(normals_of(load(scratch.path("out.ply"))), ball.normals) : -1;
    };
    const auto inward_pin = [&ball](std::size_t row) {
      const Vec3 normal = ball.normals[row] * -3;
      return QString::asprintf("--pin %zu:%f,%f,%f ", row, normal.x, normal.y, normal.z);
    };
    QCOMPARE(outward("in.xyz --orient viewpoint --viewpoint -694386,5400000,300"), 0.0);
    QCOMPARE(outward("out.ply --orient existing"), 0.0);
    QCOMPARE(outward("out.ply"), 100.0);
    QCOMPARE(outward(inward_pin(5) + inward_pin(900) + "in.xyz"), 0.0);
    VERIFY_CONTAINS(run_normals(scratch, "in.xyz -o out.ply --orient existing").err,
                    "in.xyz: there are no normals");
    VERIFY_CONTAINS(run_normals(scratch, "in.xyz -o out.ply --pin 2000:0,0,1").err, "has 2,000 rows");
  }

  void a_files_sensor_is_used() {
    Scratch scratch;
    const SampledSurface ball = sphere(1000, {0, 0, 22}, 1, 1);
    cloud::PointCloud points = cloud::cloud_from_positions(ball.positions);
    points.scans = {{.rows = 1000, .sensor = cloud::Pose{{0, 0, 22}}}};
    scratch.write("in.pcd", points);
    QCOMPARE(run_normals(scratch, "in.pcd -o out.ply --json").json().value("signs")["basis"], "sensors");
    QCOMPARE(percent_agreeing(normals_of(load(scratch.path("out.ply"))), ball.normals), 0.0);
  }

  void extra_fields_follow_the_normals_and_replace_nothing() {
    Scratch scratch;
    write_input(scratch, 500);
    QCOMPARE(run_normals(scratch, "in.ply -o out.ply --extra component,confidence --extra curvature").status,
             0);
    QCOMPARE(names_of(load(scratch.path("out.ply")).points), "x y z nx ny nz component confidence curvature");
    VERIFY_CONTAINS(run_normals(scratch, "out.ply -o out.csv --extra confidence").err,
                    "is called confidence_");
    QCOMPARE(names_of(load(scratch.path("out.csv")).points),
             "x y z nx ny nz component confidence curvature confidence_");
  }

  void orient_none_has_no_components() {
    Scratch scratch;
    write_input(scratch, 500);
    QVERIFY(
        run_normals(scratch, "in.ply -o out.ply --orient none --ascii --json").json()["components"].isNull());
    QVERIFY(contents_of(scratch.path("out.ply")).starts_with("ply\nformat ascii"));
  }

  void a_failure_names_the_file_and_keeps_the_old_output() {
    Scratch scratch;
    write_input(scratch, 500);
    scratch.write("cut.ply", contents_of(scratch.path("in.ply")).substr(0, 1000));
    scratch.write("out.ply", "precious");
    for (const auto& [arguments, message] :
         {std::pair{"absent.ply -o out.ply", "absent.ply: cannot be opened: No such file"},
          std::pair{"cut.ply -o out.ply", "cut.ply: the file is cut short"},
          std::pair{"in.ply -o out.docx", "out.docx: Urchin cannot write"},
          std::pair{"in.ply -o no/out.ply", "no/out.ply: cannot be written"}}) {
      const Finished finished = run_normals(scratch, arguments);
      QCOMPARE(finished.status, 1);
      VERIFY_CONTAINS(finished.err, message);
    }
    QCOMPARE(contents_of(scratch.path("out.ply")), "precious");
    QCOMPARE(scratch.names().size(), 3);
  }

  void a_write_that_fails_halfway_keeps_the_old_output() {
    Scratch scratch;
    write_input(scratch, 100'000);
    scratch.write("out.ply", "precious");
    QProcess process;
    process.setChildProcessModifier([] {
      const rlimit megabyte{1U << 20U, 1U << 20U};
      ::setrlimit(RLIMIT_FSIZE, &megabyte);
    });
    start_normals(scratch, process);
    VERIFY_CONTAINS(wait_for(process).err, "out.ply: cannot be written: File too large");
    QCOMPARE(contents_of(scratch.path("out.ply")), "precious");
    QCOMPARE(scratch.names().size(), 2);
  }

  void a_card_that_cannot_run_the_code_leaves_auto_the_cpu() {
    if (chosen_backend() != BackendChoice::cuda) return;
    Scratch scratch;
    write_input(scratch, 500);
    const auto run_on = [&](const QString& backend) {
      // The driver then neither takes the build's machine code, nor compiles any.
      QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
      for (const char* name : {"CUDA_FORCE_PTX_JIT", "CUDA_DISABLE_PTX_JIT", "CUDA_CACHE_DISABLE"})
        environment.insert(name, "1");
      QProcess process;
      process.setProcessEnvironment(environment);
      start_in(scratch, process, program_path("urchin-cli"),
               {"normals", "in.ply", "-o", "out.ply", "--json", "--backend", backend});
      return wait_for(process);
    };
    const Finished automatic = run_on("auto");
    QVERIFY2(automatic.json()["backend"] == "cpu", qPrintable(automatic.out + automatic.err));
    VERIFY_CONTAINS(automatic.json()["notes"].toArray().last().toString(), "The job ran on the CPU, because");
    const Finished demanded = run_on("cuda");
    QCOMPARE(demanded.status, 1);
    VERIFY_CONTAINS(demanded.err, "CUDA was asked for, but");
  }

  void ctrl_c_keeps_the_old_output() {
    Scratch scratch;
    write_input(scratch, 3'000'000);
    scratch.write("out.ply", "precious");
    QProcess process;
    process.setChildProcessModifier([] { static_cast<void>(std::signal(SIGINT, SIG_DFL)); });
    start_normals(scratch, process);
    QVERIFY(QTest::qWaitFor([&] { return open_output(scratch, process).has_value(); }));
    ::kill(static_cast<pid_t>(process.processId()), SIGINT);
    VERIFY_CONTAINS(wait_for(process).err, "interrupted");
    QCOMPARE(contents_of(scratch.path("out.ply")), "precious");
    QCOMPARE(scratch.names().size(), 2);
  }

  void a_terminal_gets_a_progress_bar() {
    Scratch scratch;
    write_input(scratch, 500);
    int screen_end = -1;
    int program_end = -1;
    QCOMPARE(::openpty(&screen_end, &program_end, nullptr, nullptr, nullptr), 0);
    const Descriptor screen(screen_end);
    Descriptor terminal(program_end);
    QProcess process;
    process.setChildProcessModifier([program_end] { ::dup2(program_end, STDERR_FILENO); });
    start_normals(scratch, process);
    QCOMPARE(wait_for(process).status, 0);
    terminal.close();
    std::array<char, 4096> shown{};
    QCOMPARE_GT(::read(screen.get(), shown.data(), shown.size() - 1), 0);
    VERIFY_CONTAINS(shown.data(), "\rneighbours [");
  }
};

const auto cli_suite = Registration::of<CliTest>("cli");

}  // namespace urchin::test

#include "cli_test.moc"
