"""What a migration spares in a rule file, a later one spares too."""

from helpers import migrated
from rebank.passes.instructions import retire
from rebank.text.stock import fingerprint

STOCK = "Whenever a sizeable change has been carried through"
RULES = f"""# Memory Bank

Write to the notes:
- {STOCK}
- After each ferry timetable import
"""


def test_a_stock_item_in_the_owners_list_stays(monkeypatch):
    known = retire.stock
    monkeypatch.setattr(retire, "stock", lambda *names: known(*names) | {fingerprint(STOCK)})
    once = migrated({"memory-bank/activeContext.md": "Refunds.\n", ".clinerules/bank.md": RULES})
    assert STOCK in once[".clinerules/bank.md"]
    assert migrated(once) == once
