//! The formats that define data and infrastructure. `hunter2` stands for a value, which never shows.

use crate::support::{check_outline as check, facts};

#[test]
fn sql() {
    let source = r#"
SET search_path = shop;
-- Who buys.
CREATE TABLE IF NOT EXISTS shop."Owner" (
  id bigint PRIMARY KEY,
  `pin` character varying(8) DEFAULT 'hunter2',
  key text,
  KEY by_pin (pin),
  CONSTRAINT sane CHECK (id > 0)
);
INSERT INTO "Owner" VALUES (1, 'create table hunter2 (a int)');
-- The first owner's pin is 'hunter2'.
create type state as enum ('hunter2');
alter table carts add column total int, add constraint c unique (total), rename column a to b;
CREATE OR REPLACE FUNCTION total(cart int, pin text DEFAULT 'hunter2') RETURNS int AS $$ SELECT 1; $$;"#;
    check(
        "a.sql",
        source,
        "
+struct:Owner // Who buys.
  +field:id: bigint
  +field:pin: character varying
  +field:key: text
+enum:state
+field:carts.total: int
+field:carts.b
+function:total(cart int, pin text) → int",
    );
}

#[test]
fn prisma() {
    let source = r#"
datasource db { url = "hunter2" }
/// Who buys.
model Owner {
  pin   String? @default("hunter2")
  carts Cart[]
  @@index([pin])
}
enum State {
  OPEN
}"#;
    check(
        "schema.prisma",
        source,
        "
+struct:Owner // Who buys.
  +field:pin: String?
  +field:carts: Cart[]
+enum:State
  +const:OPEN",
    );
}

#[test]
fn protobuf() {
    let source = r#"
package shop.v1;
option go_package = "hunter2";
// A cart.
message Cart {
  reserved 2;
  repeated Item items = 1 [default = "hunter2"];
  oneof payer { string card = 3; }
  enum State { OPEN = 0; }
}
service Carts { rpc Watch(Query) returns (stream Cart) { option (http) = { get: "hunter2" }; } }"#;
    check(
        "a.proto",
        source,
        "
+struct:Cart // A cart.
  +field:items: repeated Item
  +field:card: string
  +enum:State
    +const:OPEN
+interface:Carts
  +method:Watch(Query) → stream Cart",
    );
}

#[test]
fn graphql() {
    let source = r#"
"A cart."
type Cart implements Node & Priced {
  type: String! @deprecated(reason: "hunter2")
  "Some of them."
  items(first: Int = 7 pin: String = "hunter2"): [Item!]
}
extend type Query { cart: Cart }
enum State { OPEN CLOSED }
query Find($id: ID!) { cart { ...Parts } }"#;
    check(
        "a.graphql",
        source,
        "
+struct:Cart(Node, Priced) // A cart.
  +field:type: String!
  +method:items(first: Int, pin: String) → [Item!] // Some of them.
+field:Query.cart: Cart
+enum:State
  +const:OPEN
  +const:CLOSED
+function:Find($id: ID!)",
    );
}

#[test]
fn terraform() {
    let source = r#"
variable "pin" {
  description = "Opens the till."
  type        = object({ a = optional(string, "hunter2") })
  default     = "hunter2"
}
locals {
  host-name = "hunter2"
}
resource "aws_db" "main" {
  script = <<-EOT
    resource "hunter2" "hunter2" {
  EOT
}
data "aws_vpc" "main" {}
module "net" { source = "git::https://hunter2@example.com/net" }"#;
    check(
        "main.tf",
        source,
        "
+var:var.pin: object // Opens the till.
-const:local.host-name
+struct:aws_db.main
+struct:data.aws_vpc.main
+module:module.net",
    );
    assert_eq!(facts("main.tf", source).imports, []);
}

#[test]
fn sass() {
    let source = "$main-gap: 4px;\n@mixin card-frame($gap: 'hunter2', $edge) { background: url(http://a/b); @include ui.round; }";
    check("a.scss", source, "+var:main-gap\n+function:card-frame($gap, $edge) call:round");
}
