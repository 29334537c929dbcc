#include <QJsonArray>

#include "tests/app/programs.hpp"

namespace urchin::test {
namespace {

Finished run_lts(const Scratch& scratch, const QString& arguments) {
  return run_in(scratch, "urchin-cli lts " + arguments + " --backend " + backend_word());
}

}  // namespace

class LtsTest : public BackendSuite {
  Q_OBJECT

 private Q_SLOTS:
  void marks_come_as_json() {
    Scratch scratch;
    scratch.write("a.aut",
                  "des (0, 3, 3)  \r\n\r\n(2, \"007\", 0)\r\n( 0 ,\"f(x, \"y\")\", 1 ) \r\n(0, 1e3, 2)");
    const QJsonObject marks = run_lts(scratch, "marks a.aut --json").json();
    QCOMPARE(marks["sorted_transitions"],
             (QJsonArray{QJsonArray{0, "1e3", 2}, QJsonArray{0, "f(x, \"y\")", 1}, QJsonArray{2, "007", 0}}));
    QCOMPARE(marks["order"], (QJsonArray{0, 1, 0}));
    QCOMPARE(marks["mark_count"], (QJsonArray{2, 0, 1}));
    QCOMPARE(marks["mark_offset"], (QJsonArray{0, 2, 2}));
    QCOMPARE(marks["marks_length"], 3);
  }

  void a_quotient_is_bisimilar_and_keeps_its_labels() {
    Scratch scratch;
    const std::string label = "\"]; \\N &lt; é\x01\xFF, <b>";
    scratch.write("a.aut", "des (2,3,4)\n(2,\"" + label + "\",0)\n(2,\"" + label + "\",1)\n(3,\"\",3)\n");
    QCOMPARE(run_lts(scratch, "reduce a.aut -o q.aut --classes c.csv --json").json()["classes"], 3);
    QCOMPARE(contents_of(scratch.path("q.aut")), "des (1,2,3)\n(1,\"" + label + "\",0)\n(2,\"\",2)\n");
    QCOMPARE(contents_of(scratch.path("c.csv")), "state,class\n0,0\n1,0\n2,1\n3,2\n");
    QCOMPARE(run_lts(scratch, "reduce a.aut -o q.dot").status, 0);
    const QString dot = QString::fromStdString(contents_of(scratch.path("q.dot")));
    VERIFY_CONTAINS(dot, "1 [shape=doublecircle];");
    VERIFY_CONTAINS(dot, "1 -> 0 [label=\"\\\"]; \\\\N &amp;lt; é\\\\x01\\\\xFF, <b>\"];");

    QCOMPARE(run_lts(scratch, "compare a.aut q.aut").status, 0);
    scratch.write("b.aut", "des (0,1,2)\n(0,a,1)\n");
    const Finished unlike = run_lts(scratch, "compare a.aut b.aut");
    QCOMPARE(unlike.status, 3);
    VERIFY_CONTAINS(unlike.out, "not bisimilar");
    QCOMPARE(run_lts(scratch, "compare a.aut absent.aut").status, 1);
    VERIFY_CONTAINS(run_lts(scratch, "reduce a.aut -o a.aut").err, "would replace an input");
    VERIFY_CONTAINS(run_lts(scratch, "reduce a.aut -o q.aut --classes q.aut").err, "written as .csv");
  }

  void hidden_steps_reduce_and_a_difference_is_explained() {
    Scratch scratch;
    scratch.write("a.aut", "des (0,4,4)\n(0,get,1)\n(1,\"send(1, 2)\",2)\n(2,put,0)\n(1,fail,3)\n");
    scratch.write("b.aut", "des (0,2,2)\n(0,get,1)\n(1,put,0)\n");
    const QJsonObject reduced =
        run_lts(scratch, "reduce a.aut -o q.aut --equivalence weak --hide send --hide fail --json").json();
    QCOMPARE(reduced["hidden"].toArray(), (QJsonArray{"send", "fail"}));
    QCOMPARE(reduced["outputs"].toArray(), QJsonArray{"q.aut"});
    const Finished unlike =
        run_lts(scratch, "compare a.aut b.aut --equivalence branching --hide send --json");
    QCOMPARE(unlike.status, 3);
    QCOMPARE(unlike.json()["difference"].toObject()["trace"].toArray(), (QJsonArray{"get", "fail"}));
    QCOMPARE(unlike.json()["difference"].toObject()["path_b"].toArray(),
             (QJsonArray{QJsonValue(QJsonArray{0, "get", 1})}));
    VERIFY_CONTAINS(run_lts(scratch, "compare a.aut b.aut --equivalence weak --hide send,fail").out,
                    "This formula holds for A");
    VERIFY_CONTAINS(run_lts(scratch, "reduce a.aut -o q.aut --hide sned").err, "no action");

    QCOMPARE(run_lts(scratch, "trace a.aut --json").json()["trace"].toArray(),
             (QJsonArray{QJsonArray{0, "get", 1}, QJsonArray{1, "fail", 3}}));
    VERIFY_CONTAINS(run_lts(scratch, "trace a.aut --to put").out, "3 steps to put");
    QCOMPARE(run_lts(scratch, "trace b.aut").status, 3);
    QCOMPARE(run_lts(scratch, "trace b.aut --to send").status, 1);
  }

  void a_multi_action_has_no_order_and_keeps_its_first_spelling() {
    Scratch scratch;
    scratch.write("a.AUT", "des (0,4,4)\n(1,\"b|a\",3)\n(2,\"a|b\",3)\n(0,\"ab\",1)\n(0,\"ab\",2)\n");
    QCOMPARE(run_lts(scratch, "reduce a.AUT -o q.AUT --classes c.CSV --json").json()["labels"], 2);
    QCOMPARE(contents_of(scratch.path("q.AUT")), "des (0,2,3)\n(0,\"ab\",1)\n(1,\"b|a\",2)\n");
  }

  void only_bars_between_actions_make_a_multi_action_data() {
    QTest::addColumn<QString>("first");
    QTest::addColumn<QString>("second");
    QTest::addColumn<bool>("alike");
    for (const auto& [first, second, alike] : {std::tuple{"a|b|c", "c | a | b", true},
                                               {"f(x || y, g(1))|a'", "a'|f(x || y, g(1))", true},
                                               {"f(\")|\")|a", "a|f(\")|\")", true},
                                               {"a|b @ 2", "b|a@2", true},
                                               {"a|b @ 2", "b|a @ 3", false},
                                               {"a|a|b", "a|b", false},
                                               {"f(a|b|c|d)", "f(a|c|b|d)", false},
                                               {"a(1)|b(2)", "a(2)|b(1)", false},
                                               {"SEND !a|b|c", "SEND !a|c|b", false},
                                               {"a||b", "b||a", false},
                                               {"f(a|b", "b|f(a", false}})
      QTest::addRow("%s and %s", first, second) << first << second << alike;
  }
  void only_bars_between_actions_make_a_multi_action() {
    QFETCH(const QString, first);
    QFETCH(const QString, second);
    QFETCH(const bool, alike);
    Scratch scratch;
    scratch.write("a.aut", "des (0,1,2)\n(0,\"" + first.toStdString() + "\",1)\n");
    scratch.write("b.aut", "des (0,1,2)\n(0,\"" + second.toStdString() + "\",1)\n");
    QCOMPARE(run_lts(scratch, "compare a.aut b.aut").status, alike ? 0 : 3);
  }

  void a_fault_names_its_line() {
    Scratch scratch;
    for (const auto& [text, cause] :
         {std::pair{"", "line 1: the file is empty"},
          {"\n(0,a,1)", "line 2: \"(0,a,1)\" is not a header"},
          {"des (0,2,2)\n(0,a,1)\n",
           "line 1: the header promises 2 transitions, and the file ends after 1, at line 2"},
          {"des (0,1,2)\n(0,a,1)\n\n(1,a,0)", "line 4: \"(1,a,0)\" follows the 1 transition"},
          {"des (2,0,2)", "line 1: the initial state \"2\" is out of range"},
          {"des (0,1,2)\n(0,a,2)", "line 2: the target \"2\" is out of range: the header has 2 states"},
          {"des (0,1,2)\n(4294967296,a,1)", "line 2: the source \"4294967296\" is out of range"},
          {"des (0,1,2)\n(-1,a,1)", "line 2: the source is \"-1\", which is not a whole number"},
          {"des (0,1,2)\n(0,a,1", "line 2: \"(0,a,1\" is not a transition"},
          {"des (0,1,2)\n(0,,1)", "line 2: the label is missing"},
          {"des (0,1,2)\n(0,\"a,1)", "closing quote"},
          {"des (0,1,5)\n(0,a,3 2/3 4)", "line 2: the target is \"3 2/3 4\", a probability distribution"},
          {"des (0 1/2 1,0,5)", "probabilistic systems cannot be read"},
          {"des (0,1000000001,1)", "transitions, and the limit is 1,000,000,000"},
          {"des (0,0,99999999999999999999999)", "states, and the limit is"}}) {
      scratch.write("a.aut", text);
      const Finished finished = run_lts(scratch, "reduce a.aut -o q.aut");
      VERIFY_CONTAINS(finished.err, cause);
      QCOMPARE(finished.status, 1);
      QCOMPARE(scratch.names(), QStringList{"a.aut"});
    }
  }
};

const auto lts_suite = Registration::of<LtsTest>("lts");

}  // namespace urchin::test

#include "lts_test.moc"
