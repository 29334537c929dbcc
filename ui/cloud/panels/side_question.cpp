#include "ui/cloud/panels/side_question.hpp"

#include <QHBoxLayout>

#include "ui/widgets.hpp"

namespace urchin::ui {

SideQuestion::SideQuestion(ProjectSession& session)
    : session_(session), reason_(plain_label({}, "sideReason")) {
  setObjectName("sideQuestion");
  reason_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  auto* row = new QHBoxLayout(this);
  row->setContentsMargins(16, 7, 12, 7);
  row->setSizeConstraint(QLayout::SetNoConstraint);  // a narrow window cuts it off, and does not grow
  auto* words = new QVBoxLayout;
  words->setSpacing(0);
  words->addWidget(plain_label(tr("Scanned from inside or outside?"), "sideTitle"));
  words->addWidget(reason_);
  row->addLayout(words, 1);
  inside_ = add_answer(tr("Inside"), tr("As a room, a tunnel or a vessel: normals face the space within"),
                       "seenInside", cloud::SeenFrom::inside);
  outside_ = add_answer(tr("Outside"), tr("As an object, a building or the ground: normals face out, or up"),
                        "seenOutside", cloud::SeenFrom::outside);
  connect(&session, &ProjectSession::project_changed, this, &SideQuestion::follow_project);
  hide();
}

QPushButton* SideQuestion::add_answer(const QString& title, const QString& help, const char* name,
                                      cloud::SeenFrom word) {
  auto* button = new QPushButton(title);
  button->setObjectName(name);
  button->setToolTip(plain_tooltip(help));
  button->setCheckable(true);
  connect(button, &QPushButton::clicked, this, [this, word] {
    session_.perform(
        project::call_of("side", {{"seen-from", word == cloud::SeenFrom::inside ? "inside" : "outside"}}),
        {session_.item().id}, [this, word] {
          Q_EMIT session_.said(
              word == cloud::SeenFrom::inside
                  ? tr("The normals face the inside, so a room is orange from outside; S cuts it open")
                  : tr("The normals face the outside"));
        });
    follow_project();
  });
  layout()->addWidget(button);
  return button;
}

void SideQuestion::follow_project() {
  const cloud::SeenFrom word = session_.item().seen_from;
  inside_->setChecked(word == cloud::SeenFrom::inside);
  outside_->setChecked(word == cloud::SeenFrom::outside);
  reason_->setText(word == cloud::SeenFrom::unknown ? tr("The points alone do not show it.")
                                                    : tr("The normals follow your answer."));
  setVisible(session_.model().has_answers());
}

}  // namespace urchin::ui
