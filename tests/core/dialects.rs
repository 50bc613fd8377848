//! What is read out of the functional, scripting and mobile languages. `hunter2` stands for a value, which never shows.

use pi_project_map::model::Language;

use crate::support::{check_outline as check, facts};

#[test]
fn dart() {
    let source = "
/// A cart.
@immutable
class Cart extends Base<Item> with Priced {
  static const limit = 9;
  final String _owner;
  Cart.empty({String owner = 'hunter2'}) : _owner = owner;
  int get size => 1;
  Future<void> pay(Card card) async { if (size < 1) throw Empty(); card.charge(); }
}
enum State { open }
void main() { void inner() {} }";
    check(
        "cart.dart",
        source,
        "
+class:Cart(Base<Item>, Priced) // A cart.
  +const:limit
  -field:_owner: String
  +method:empty({String owner})
  +field:size: int
  +method:pay(Card card) → Future<void> call:card.charge raise:Empty
+enum:State
  +const:open
+function:main() → void",
    );
}

#[test]
fn elixir() {
    let source = r#"
defmodule Shop.Cart do
  @moduledoc "Holds items."
  defstruct [:owner, items: []]
  @type t :: map()
  @limit 9
  @doc """
  Adds one. Or more.
  """
  @spec add(t(), integer()) :: t()
  def add(cart, count \\ "hunter2") when count > 0, do: Stock.take(cart)
  defp check(4711), do: raise(Empty)
end"#;
    check(
        "cart.ex",
        source,
        "
+module:Cart // Holds items.
  +field:owner
  +field:items
  +type:t
  +method:add(cart, count) call:Stock.take // Adds one.
  -method:check(_) raise:Empty",
    );
    assert_eq!(facts("cart.ex", source).package, "Shop");
}

#[test]
fn scala() {
    let source = r#"
package shop
package carts
/** A cart. */
case class Cart(owner: String = "hunter2") extends Base(7) with Priced {
  private def total(tax: Int): Int = { val sum = 1; Tax.on(sum) }
}
object Cart { val empty: Cart = null }
enum State:
  case Open"#;
    check(
        "Cart.scala",
        source,
        "
+class:Cart(Base, Priced) // A cart.
  +field:owner: String
  -method:total(tax: Int) → Int call:Tax.on
  +field:empty: Cart
+enum:State
  +const:Open",
    );
    assert_eq!(facts("Cart.scala", source).package, "shop.carts");
}

#[test]
fn a_returned_lua_table_is_the_module_unless_it_has_methods() {
    let source = "
local rates = require('rates')
local M = {}
local function round(x) end
local function hidden() end
--- Adds the tax.
function M.gross(net) return rates.of(net) end
M.round = round
return M";
    check(
        "tax.lua",
        source,
        "
+function:round(x)
-function:hidden()
+function:gross(net) call:rates.of // Adds the tax.",
    );
    check(
        "cart.lua",
        "local Cart = {}\nfunction Cart:add(item) end\nreturn Cart",
        "+class:Cart\n  +method:add(item)",
    );
}

#[test]
fn zig() {
    let source = r#"
const std = @import("std");
/// A cart.
pub const Cart = struct {
    owner: []const u8 = "hunter2",
    pub fn pay(self: *Cart, pin: [4]u8) !void { const sum = 1; std.log.info(sum); return error.Empty; }
    fn total() void {}
};
pub fn List(comptime T: type) type { return struct { pub fn push() void {} }; }
test "pays" { const cart = 1; }"#;
    check(
        "cart.zig",
        source,
        "
+struct:Cart // A cart.
  +field:owner: []const u8
  +method:pay(self: *Cart, pin: [4]u8) → !void call:std.log.info raise:Empty
  -method:total() → void
+struct:List
  +method:push() → void",
    );
}

#[test]
fn objective_c() {
    let source = r#"
NS_ASSUME_NONNULL_BEGIN
typedef NS_ENUM(NSInteger, State) { StateOpen = 1 };
/// A cart.
@interface Cart : Base <Priced>
@property (nonatomic, copy) NSString *owner;
/// Adds some.
- (BOOL)add:(Item *)item count:(int)count;
@end
@interface NSString (Slug)
- (id)slug;
@end
NSArray<Item *> * _Nullable AllItems(void);
extern id<Priced> const FreeItem;
typedef void (^Done)(BOOL isPaid);"#;
    check(
        "Cart.h",
        source,
        "
+enum:State
  +const:StateOpen
+class:Cart(Base, Priced) // A cart.
  +field:owner: NSString *
  +method:add(Item * item, count: int count) → BOOL // Adds some.
+method:NSString.slug() → id
+function:AllItems(void) → NSArray<Item *> * _Nullable
+var:FreeItem: id<Priced> const
+type:Done",
    );
    let source = "#import \"Cart.h\"\n@implementation Cart\n- (void)pay { [[Bank shared] charge:@\"hunter2\"]; log(1); }\n@end";
    check("Cart.m", source, "+class:Cart\n  +method:pay() → void call:Bank.shared call:.charge call:log");
}

#[test]
fn haskell() {
    let source = r#"
module Shop.Cart (Cart(..), total) where
-- | A cart.
data Cart = Cart { owner :: Text }
-- | Sums it up.
total :: Cart -> Int
total cart = Tax.on rest where rest = 1
pin "hunter2" = 1"#;
    check(
        "Cart.hs",
        source,
        "
+struct:Cart // A cart.
  +const:Cart
  +field:owner: Text
+function:total: Cart -> Int call:Tax.on // Sums it up.
-function:pin()",
    );
}

#[test]
fn r() {
    let source = r#"
#' Reads a cart.
#' @export
read.cart <- function(path, pin = "hunter2") { inner <- function() 1; utils::read.csv(path) }
.cache <- NULL
Cart <- R6Class("Cart", inherit = Base, public = list(owner = NULL, add = function(item) 1), private = list(sum = 0))"#;
    check(
        "cart.R",
        source,
        "
+function:read.cart(path, pin) call:utils.read.csv // Reads a cart.
-var:.cache
+class:Cart(Base) call:R6Class
  +field:owner
  +method:add(item)
  -field:sum",
    );
}

#[test]
fn julia() {
    let source = r#"
module Shop
mutable struct Cart{T} <: Priced
    const owner::String
end
"""
    add!(cart)

Adds one.
"""
function add!(cart::Cart; pin="hunter2")
    push!(cart) || throw(Empty())
end
_total(cart) = 1
@enum State open closed
end"#;
    check(
        "Shop.jl",
        source,
        "
+module:Shop
+struct:Cart(Priced)
  +field:owner: String
+function:add!(cart::Cart, pin) call:push! raise:Empty // Adds one.
-function:_total(cart)
+enum:State
  +const:open
  +const:closed",
    );
}

#[test]
fn powershell() {
    let source = r#"
. $PSScriptRoot/tax.ps1
function global:Get-Cart {
    <#
    .SYNOPSIS
    Finds a cart.
    .DESCRIPTION
    At length.
    #>
    param([string]$Owner = 'hunter2')
    Read-Store $Owner
}
class Cart : Base {
    [int]$Size
    hidden [void] Add([int]$count) { }
}"#;
    check(
        "cart.ps1",
        source,
        "
+function:Get-Cart($Owner) call:Read-Store // Finds a cart.
+class:Cart(Base)
  +field:Size: int
  -method:Add([int]$count) → void",
    );
}

#[test]
fn solidity() {
    let source = r#"
/// @notice A cart.
contract Cart is Owned("hunter2") {
    uint256 private total = 7;
    event Paid(uint sum);
    function pay(uint sum) external onlyOwner returns (bool) { emit Paid(sum); revert Empty(); }
}"#;
    check(
        "Cart.sol",
        source,
        "
+class:Cart(Owned) // A cart.
  -field:total: uint256
  +method:Paid(uint sum)
  +method:pay(uint sum) → bool call:onlyOwner call:Paid raise:Empty",
    );
}

#[test]
fn groovy() {
    let source = r#"
/** A cart. */
@Immutable
class Cart extends Base<Item, Owner> implements Priced {
    static final PIN = 'hunter2'
    List<Item> items = []
    private total(int tax = 7, owner) { Tax.on(items) }
    def 'adds an item'() { throw new Empty() }
}
println describe(cart)
def call(Map options) { }"#;
    check(
        "Cart.groovy",
        source,
        "
+class:Cart(Base, Priced) // A cart.
  +const:PIN
  +field:items: List<Item>
  -method:total(int tax, owner) call:Tax.on
  +method:adds an item() raise:Empty
+function:call(Map options)",
    );
}

#[test]
fn a_notebook_has_the_lines_of_its_stored_file() {
    let source = r#"{"cells": [
 {"cell_type": "code", "source": ["%%bash\n", "import nothing"]},
 {"cell_type": "code", "outputs": [{"text": "def shown(): pass"}], "source": [
  "!pip install hunter2\n",
  "import prices\n",
  "PIN = 'hunter2'\n",
  "def fit(rows):\n",
  "    return prices.scale(rows)"]}]}"#;
    check("a.ipynb", source, "+function:fit(rows) call:prices.scale");
    let facts = facts("a.ipynb", source);
    assert_eq!(
        facts.imports.iter().map(|it| (it.source.as_str(), it.line)).collect::<Vec<_>>(),
        [("prices", 5)]
    );
    assert_eq!(facts.outline.unpack().symbols[0].line, 7);
}

#[test]
fn text_decides_where_languages_share_an_extension() {
    for (path, source, language) in [
        ("a.m", "#import <UIKit/UIKit.h>\n", Some(Language::ObjectiveC)),
        ("a.m", "% Squares it.\nfunction y = square(x)\nend\n", None),
        ("a.h", "@class Cart;\n", Some(Language::ObjectiveC)),
        ("a.inc", "<?php\nfunction f() {}\n", Some(Language::Php)),
        ("a.inc", "mov ax, 1\n", None),
        ("de.ts", "<?xml version=\"1.0\"?>\n<TS></TS>\n", None),
        ("a.ts", "<Cart>value;\n", Some(Language::TypeScript)),
    ] {
        assert_eq!(facts(path, source).language, language, "{source}");
    }
}
