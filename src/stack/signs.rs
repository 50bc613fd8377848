//! The signs by which a file shows what it does in its project. Of a duty's signs, the first that a file has decides.

use Duty::*;
use Mark::*;

/// What a file may do in its project.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Duty {
    /// It says which code serves which request.
    Route,
    /// It serves requests.
    Handler,
    /// It is a page or screen, or routes to them.
    Page,
    /// It defines a command line.
    Command,
    /// It works in the background.
    Job,
    /// It changes a database's schema.
    Migration,
    /// It defines stored data.
    Model,
    /// It defines data that is exchanged.
    Schema,
    /// It draws part of an interface.
    Component,
}

impl Duty {
    /// Every duty, in order.
    pub const ALL: [Self; 9] = [Route, Handler, Page, Command, Job, Migration, Model, Schema, Component];
}

/// What is counted in a file.
pub enum Mark {
    /// The file itself.
    Whole,
    /// Its route symbols.
    Routes,
    /// The matches of a regular expression. A model's name is its first group, or else the definition that it marks.
    Each(&'static str),
}

/// One sign. Lists are separated by spaces, and an empty one rules nothing out.
pub struct Sign {
    /// What it shows.
    pub duty: Duty,
    /// What one of the things is called.
    pub noun: &'static str,
    /// The extensions of the files that may have it. A lone space stands for files without one.
    pub extensions: &'static str,
    /// Patterns for their paths, which start with `/`.
    pub places: &'static str,
    /// Patterns for the names of files that do not have it, wherever they lie.
    pub except: &'static str,
    /// Words of which the start of the file must hold one. They spare nearly every file the regular expression.
    pub words: &'static str,
    /// What is counted.
    pub mark: Mark,
    /// A framework that this proves, where a manifest may not list it.
    pub framework: &'static str,
}

row_id!(
    /// One [`Sign`].
    SignId: Sign in SIGNS
);

const BLANK: Sign = Sign {
    duty: Route,
    noun: "",
    extensions: "",
    places: "",
    except: "",
    words: "",
    mark: Whole,
    framework: "",
};

macro_rules! signs {
    ($($duty:ident $noun:literal $extensions:tt { $($field:ident: $value:expr),* })*) => {
        &[$(Sign { duty: $duty, noun: $noun, extensions: $extensions, $($field: $value,)* ..BLANK },)*]
    };
}

const JS: &str = "ts tsx js jsx mjs cjs mts";
const JVM: &str = "java kt scala groovy";
const JOB_FOLDERS: &str = "*/jobs/* */queues/* */cron/* */scheduledtasks/*";

#[rustfmt::skip]
static SIGNS: &[Sign] = signs! {
    Route "HTTP route" "" { mark: Routes }
    Route "HTTP route" "ex" { places: "*router.ex", mark: Each(r#"^\s*(?:get|post|put|patch|delete|live|resources|forward)[ (]""#) }
    Route "HTTP route" "rb" { places: "*/config/routes*", mark: Each(r"^\s*(?:get|post|put|patch|delete|resources?|root|mount) ") }
    Route "HTTP route" "py" { places: "*/urls.py */urls/*", mark: Each(r"^\s*(?:re_path|path|url)\(") }
    Route "HTTP route" "php" { places: "*/routes/* *routes.php", mark: Each(r"(?:Route::|->)(?:get|post|put|delete|resource)\(|'url' *=>") }
    Route "HTTP route" " " { places: "*/conf/routes", mark: Each(r"^(?:GET|POST|PUT|PATCH|DELETE) ") }
    Route "HTTP route" JS { places: "*/+server.* */pages/api/* */app/*/route.ts */app/*/route.js" }
    Route "HTTP route" JS { places: "*/server/api/* */server/routes/*", words: "defineEventHandler" }
    Route "HTTP route" "cs" { words: "RouteGroupBuilder IEndpointRouteBuilder", mark: Each(r"^\s*\w+\.Map(?:Get|Post|Put|Patch|Delete)\([A-Z]") }
    Route "HTTP route" "scala" { words: "scalatra", mark: Each(r#"^\s+(?:get|post|put|patch|delete)\("/"#) }
    Route "tRPC procedure" JS { words: "trpc TRPC Procedure", mark: Each(r"^\s+\w+: \w*[pP]rocedure\b") }

    Handler "controller" "rb ex php scala" { places: "*_controller.* */controller/* */controllers/*" }
    Handler "Django view" "py" { places: "*/views.py */views/* */viewsets.py", words: "django rest_framework", mark: Each(r"^class \w+\(.*View|^(?:async )?def \w+\(\s*request\b") }
    Handler "request handler" "py" { words: "tornado http.server", mark: Each(r"^class \w+\(.*RequestHandler\)") }
    Handler "GraphQL resolver" JS { words: "graphql", mark: Each(r"^\s*@(?:Query|Mutation)\(|^\s+(?:Query|Mutation): \{") }
    Handler "GraphQL resolver" "go rb py" { places: "*.resolvers.go */graphql/*mutations/* */graphql/*resolvers*" }
    Handler "socket handler" JS { places: "*/server/* */server.* */backend/*", mark: Each(r#"^\s*socket\.on\(\s*['"]"#) }
    Handler "IPC handler" JS { words: "ipcMain", mark: Each(r"ipcMain\.(?:handle|on)\(") }
    Handler "Tauri command" "rs" { words: "tauri", mark: Each(r"^\s*#\[tauri::command") }
    Handler "HTTP handler" "go" {
        words: "gin-gonic labstack gofiber", mark: Each(r"^func .*\(\w+ \*?(?:gin\.Context|echo\.Context|fiber\.Ctx)\)")
    }
    Handler "HTTP handler" "go" {
        words: "net/http", mark: Each(r"^func .*\(\w+ http\.ResponseWriter, \w+ \*http\.Request\)"), framework: "net/http"
    }
    Handler "HTTP handler" "rs" { words: "hyper::", mark: Each(r"\bservice_fn\(") }
    Handler "Kubernetes reconciler" "go" { words: "controller-runtime", mark: Each(r"^func \(.*\) Reconcile\(") }
    Handler "servlet" JVM { words: ".servlet", mark: Each(r"(?:extends|:) HttpServlet\b") }
    Handler "gRPC service" "proto" { mark: Each(r"^service \w+") }

    Page "page" "svelte tsx jsx js" { places: "*/+page.svelte */app/page.* */app/*/page.tsx */app/*/page.jsx */app/*/page.js" }
    Page "page" "tsx jsx vue astro" { places: "*/pages/* */app/routes/*" }
    Page "page" "razor cshtml" { words: "@page" }
    Page "client route" JS {
        places: "*rout* */app.* */main.*", words: "react-router vue-router @angular/router",
        mark: Each(r#"<\w*Route\b[^>]*\bpath=|\bpath: ['"`]"#)
    }
    Page "client route" JS { words: "createFileRoute" }
    Page "client route" "dart" { words: "go_router auto_route", mark: Each(r"\b(?:Go|Auto)Route\(") }
    Page "Android activity" JVM { places: "*Activity.*", words: "android" }
    Page "LiveView" "ex" { words: ":live_view" }

    Command "Cobra command" "go" { words: "spf13/cobra", mark: Each(r"&cobra\.Command\{") }
    Command "command" "go" { words: "urfave/cli", mark: Each(r"\bcli\.(?:Command|App)\{") }
    Command "clap parser" "rs" { words: "clap structopt", mark: Each(r"derive\(.*\b(?:Parser|Subcommand|StructOpt)\b|\bclap::Command::new\(") }
    Command "management command" "py" { places: "*/management/commands/*", mark: Each(r"^class Command\(") }
    Command "command" "py" { words: "click typer", mark: Each(r"^@\w+\.(?:command|group)\b") }
    Command "argument parser" "py" { words: "argparse", mark: Each(r"\bArgumentParser\(|\.add_parser\(") }
    Command "command" JS { words: "commander yargs @oclif/", mark: Each(r#"\.command\(\s*['"`]|\bnew Command\(|extends Command\b"#) }
    Command "console command" "php" { words: "Console\\", mark: Each(r"^(?:final )?class \w+ extends \w*Command\b") }
    Command "command" JVM { words: "picocli clikt", mark: Each(r"^@(?:CommandLine\.)?Command\b|: CliktCommand\(") }
    Command "command" "rb" { words: "Thor", mark: Each(r"< Thor\b") }
    Command "command" "swift" { words: "ArgumentParser", mark: Each(r": (?:Async)?ParsableCommand\b") }

    Job "task" "py" {
        words: "celery dramatiq huey procrastinate django_rq django.tasks",
        mark: Each(r"^@(?:shared_task|(?:\w+\.)?(?:db_)?(?:periodic_)?task|dramatiq\.actor|job)\b")
    }
    Job "job" "rb" { words: "Job Sidekiq Worker", mark: Each(r"< (?:\w*Job|ActiveJob::Base)\b|include Sidekiq::(?:Job|Worker)") }
    Job "job" "php" { words: "ShouldQueue MessageHandler", mark: Each(r"implements .*ShouldQueue|#\[AsMessageHandler") }
    Job "Oban job" "ex" { words: "Oban.Worker" }
    Job "job" JS {
        words: "bull @nestjs/schedule node-cron pg-boss", mark: Each(r"^\s*@(?:Processor|Cron)\(|\bnew Worker[(<]|\bcron\.schedule\(")
    }
    Job "job" JVM {
        words: "Scheduled androidx.work quartz Listener",
        mark: Each(r"^\s*@(?:Scheduled|KafkaListener|RabbitListener)\b|(?:extends|:) (?:Coroutine)?Worker\b|implements Job\b")
    }
    Job "background service" "cs" { words: "BackgroundService IHostedService IJob", mark: Each(r"class .*[:,] (?:BackgroundService|IHostedService|IJob)\b") }
    Job "job" "go" { words: "cron", mark: Each(r#"\bcron\.(?:Schedule|Add\w*)\(|\.Add(?:Func|Job)\((?:"|\w+\.)|\bgocron\.NewTask\("#) }
    Job "job" "cs java" {
        places: JOB_FOLDERS, mark: Each(r"class (?:\w+(?:Job|Worker)\b|.*(?:[:,]|extends|implements) \w*(?:Job|Task|Runnable)\b)")
    }
    Job "job" "ts js go rs" {
        places: JOB_FOLDERS,
        except: "cron.* job.* jobs.* queue.* queues.* scheduler.* index.* mod.* doc.go types.* util.* utils.* *constants.* \
                 *.module.* *.interface.* *manager.* *repository.*"
    }

    Migration "migration" "sql py rb php ts js mjs cjs exs go rs cs java kt xml" {
        places: "*migrations/* */db/migrate/* */db/migration/* */alembic/versions/* */db/changelog/* */changelogs/*.xml \
                 */drizzle/*.sql *.up.sql */migration/*.sql */migration/0* */migration/1* */migration/2*"
    }
    Migration "migration" "cs" { words: "FluentMigrator", mark: Each(r"^\s*\[Migration\(") }
    Migration "migration file" "go kt" { places: "*migrations.*" }

    Model "Django model" "py" {
        words: "django.db django.contrib.gis", mark: Each(r"^class \w+\(.*\bmodels\.Model\b|^    \w+ = (?:models\.\w+Field|(?:models\.)?ForeignKey)\(")
    }
    Model "SQLModel table" "py" { words: "sqlmodel", mark: Each(r"^class (\w+)\(.*table=True") }
    Model "SQLAlchemy model" "py" { words: "sqlalchemy db.Model", mark: Each(r"^    \w+(?:: .*)? = (?:\w+\.)?(?:Column|mapped_column)\(|^(\w+) = (?:\w+\.)?Table\(") }
    Model "ORM model" "py" { words: "peewee tortoise mongoengine beanie odoo", mark: Each(r"^    \w+ = (?:\w+\.\w+Field|\w+Field|fields\.\w+)\(") }
    Model "Active Record model" "rb" {
        words: "Record belongs_to has_many", mark: Each(r"^\s*class ([\w:]+) < (?:ApplicationRecord|ActiveRecord::Base)\b")
    }
    Model "table" "rb" { places: "*/db/schema.rb", mark: Each(r#"create_table "(\w+)""#) }
    Model "ORM model" "rb" { words: "Mongoid::Document Sequel::Model" }
    Model "Eloquent model" "php" { words: "Eloquent", mark: Each(r"^(?:final )?class (\w+) extends (?:\w*Model|Authenticatable|Pivot|Entity)\b") }
    Model "Doctrine entity" "php" { words: "Doctrine\\ORM", mark: Each(r"(?:#\[|@)(?:ORM\\)?Entity\b") }
    Model "Room entity" JVM { words: "androidx.room", mark: Each(r"^@Entity\b"), framework: "Room" }
    Model "JPA entity" JVM { words: ".persistence.", mark: Each(r"^@Entity\b") }
    Model "entity" JVM {
        words: "springframework.data mybatisplus exposed", mark: Each(r"^@(?:Document|Table|TableName)\b|^object (\w+) ?: \w*Table\(")
    }
    Model "Slick table" "scala" { mark: Each(r"class (\w+)\(.*\) extends Table\[") }
    Model "EF Core entity" "cs" { words: "DbSet<", mark: Each(r"public (?:\w+ )?DbSet<(?:\w+\.)*(\w+)>") }
    Model "Sequelize model" JS { words: "sequelize Sequelize", mark: Each(r#"^@Table\b|\bsequelize\.define\(\s*['"](\w+)|class (\w+) extends Model\b"#) }
    Model "ORM entity" JS { words: "typeorm @mikro-orm", mark: Each(r"^@Entity\(|\bnew EntitySchema\b") }
    Model "Mongoose schema" JS { words: "mongoose", mark: Each(r"^@Schema\(|(\w+)(?:: .*)? = new (?:mongoose\.)?Schema\b") }
    Model "Drizzle table" JS { words: "drizzle-orm", mark: Each(r"const (\w+) = (?:\w*Table|\w+\.table)\(") }
    Model "ORM model" JS { words: "objection lucid/orm watermelondb", mark: Each(r"class (\w+) extends \w*Model\b") }
    Model "Prisma model" "prisma" { mark: Each(r"^model (\w+)") }
    Model "ORM model" "go" { words: "gorm:\" xorm:\" bun:\" db:\" bson:\"", mark: Each(r#"[` ](?:gorm|xorm|bun|db|bson):""#) }
    Model "ent schema" "go" { words: "entgo.io", mark: Each(r"^\tent\.Schema$") }
    Model "Kubernetes resource" "go" { places: "*_types.go", mark: Each(r"^\tmetav1\.ObjectMeta\b") }
    Model "Diesel table" "rs" { words: "table!", mark: Each(r"table! \{\s+(?:use .*\s+)*(\w+) \(") }
    Model "ORM model" "rs" { words: "diesel sqlx sea_orm", mark: Each(r"derive\([^)]*\b(?:Queryable|FromRow|DeriveEntityModel)\b") }
    Model "Ecto schema" "ex" { words: "Schema schema", mark: Each(r#"^\s+schema[ (]"(\w+)""#) }
    Model "stored model" "dart" {
        words: "drift hive isar objectbox", mark: Each(r"^class (\w+) extends Table\b|^@(?:HiveType|[cC]ollection|Entity)\b.*\s+(?:@.*\s+)*class (\w+)")
    }
    Model "SwiftData model" "swift" { words: "SwiftData", mark: Each(r"^@Model\b"), framework: "SwiftData" }
    Model "Core Data entity" " " { places: "*.xcdatamodel/contents", mark: Each(r#"<entity name="(\w+)""#), framework: "Core Data" }
    Model "stored model" "swift" { words: "Fluent GRDB RealmSwift", mark: Each(r"(?:class|struct) (\w+): .*\b(?:Model|PersistableRecord|Object)\b") }
    Model "SQL table" "sql sq" { mark: Each(SQL_TABLE) }
    Model "SQL table" "go rs py ts js java kt cs swift dart c cpp php" {
        places: "*schema* *database* */db/* */db.* *sql* */stor*", mark: Each(SQL_TABLE)
    }

    Schema "Protobuf message" "proto" { mark: Each(r"^message \w+") }
    Schema "GraphQL type" "graphql graphqls gql" { mark: Each(r"^type \w+") }
    Schema "OpenAPI document" "yaml yml json" { places: "*openapi* *swagger*", words: "openapi: \"openapi\" swagger: \"swagger\"" }
    Schema "Pydantic model" "py" { words: "pydantic", mark: Each(r"^class \w+\(.*\bBaseModel\b") }
    Schema "serializer" "py" { words: "rest_framework marshmallow", mark: Each(r"^class \w+\(.*(?:Serializer|Schema)\)") }
    Schema "Zod schema" JS { words: "zod", mark: Each(r"^(?:export )?const \w+ = z\s*\.object\(") }

    Component "React hook" JS { places: "*/use*", mark: Each(r"^export (?:default )?(?:function|const) use[A-Z]") }
    Component "Angular component" "ts" { words: "@angular/core", mark: Each(r"^@Component\(") }
    Component "React component" "tsx jsx js" { words: "react React next/", mark: Each(CAPITALISED) }
    Component "component" "tsx jsx" { mark: Each(CAPITALISED) }
    Component "component" "astro razor" {}
    Component "Vue component" "vue" {}
    Component "Svelte component" "svelte" {}
    Component "Flutter widget" "dart" { words: "flutter", mark: Each(r"^class \w+ extends \w*Widget\b") }
    Component "Compose view" "kt" { words: "androidx.compose", mark: Each(r"^@Composable\b"), framework: "Jetpack Compose" }
    Component "SwiftUI view" "swift" { words: "SwiftUI", mark: Each(r"struct \w+.*: View\b"), framework: "SwiftUI" }
    Component "UIKit view" "swift" { words: "UIKit", mark: Each(r"class \w+ ?: UI\w*(?:View|Controller|Cell)\b"), framework: "UIKit" }
    Component "AppKit view" "swift" { words: "AppKit Cocoa", mark: Each(r"class \w+ ?: NS\w*(?:View|Controller)\b"), framework: "AppKit" }
    Component "Swing view" "java" { words: "javax.swing", mark: Each(r"extends J(?:Frame|Panel|Dialog)\b"), framework: "Swing" }
    Component "Tkinter view" "py" { words: "tkinter", mark: Each(r"^class \w+\(.*(?:Tk|Frame|Toplevel)\)"), framework: "Tkinter" }
    Component "XAML view" "cs" { places: "*.xaml.cs *.axaml.cs" }
    Component "Qt widget" "h hpp" { words: "Q_OBJECT", mark: Each(r": public Q(?:Widget|Dialog|MainWindow)\b"), framework: "Qt" }
};

const CAPITALISED: &str = r"^(?:export )?(?:default )?(?:function [A-Z]|class \w+ extends \S*Component|const [A-Z][a-z]\w*(?:: .*)? = (?:\(|\S*(?:memo|forwardRef|observer)))";
/// Not in a comment.
const SQL_TABLE: &str = r#"^[^*/#\n]*(?:CREATE TABLE|create table) (?:IF NOT EXISTS |if not exists )?(?:\w+\.)?["`\[]?(\w+)["`\]]?\s*\("#;
