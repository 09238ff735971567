"""read_by_specification.py ROOT PACK: prints each entry's SHA-256, by running the code of docs/pack-format.md."""

import hashlib
import re
import sys
from pathlib import Path
from typing import Any

root, pack = Path(sys.argv[1]), Path(sys.argv[2]).read_bytes()
page = (root / "docs/pack-format.md").read_text()
reader: dict[str, Any] = {}
exec("\n".join(re.findall(r"^```python\n(.*?)^```", page, re.MULTILINE | re.DOTALL)), reader)
reader["load_tables"](str(root / "pack/reader"))
for name, record in reader["list_names"](pack).items():
    print(f"{hashlib.sha256(reader['read_record'](pack, record)).hexdigest()}  {name.decode()}")
