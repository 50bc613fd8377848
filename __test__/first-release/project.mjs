// Release 0.1.0 summarized this project with a scripted model, and wrote the two files beside this one.
// Later releases outline `access.py`, `keys.py` and `tax.lua` differently, and give `vendors/` another kind.
export const project = {
  "README.md": "# Depot\n\nKeeps track of the stock in a warehouse.\n\n## Install\n",
  "notes.txt": "We count the stock on Fridays. Nobody minds.\n",
  "package.json": '{"name": "depot", "version": "1.0.0"}\n',
  "src/stock.ts":
    "/** What is on the shelves. */\nexport class Stock {\n  count(item: string): number {\n    return 0;\n  }\n}\n",
  "src/access.py":
    'def may_enter(user):\n    """Checks whether the user has permission to use this door."""\n    return True\n',
  "src/keys.py": 'from typing import Literal\n\nPASSWORD: Literal["hunter2"] = "hunter2"\n',
  "src/tax.lua": "local region = [[north]]\nfunction tax(price)\n  return price\nend\n",
  "src/Order.java": "public class Order {\n  public int total() {\n    return 0;\n  }\n}\n",
  "src/route.go": "package depot\n\n// Route finds a shelf.\nfunc Route(item string) int {\n\treturn 0\n}\n",
  "src/vendors/logo.svg": "<svg/>\n",
  "src/vendors/list.ts": "export function vendors() {}\n",
};
