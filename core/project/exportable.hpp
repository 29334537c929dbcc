#pragma once

#include "core/project/item.hpp"

namespace urchin::project {

/// The writers of clouds rely on what every reader of clouds ensures, such as that no two fields share a
/// name. A manifest that was edited may break that, and the export would then be a file that nothing opens.
/// Throws an Error that names what is wrong.
void require_exportable(const Item& item);

}  // namespace urchin::project
