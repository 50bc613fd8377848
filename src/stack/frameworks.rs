//! The frameworks that we know by the names of their packages. Within a platform, the more telling come first.

use super::Platform::{self, *};
use Layer::*;

/// What a framework is to a project, the most telling first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Layer {
    /// It shapes the program, though it may be listed as needed only for development.
    Frame,
    /// It shapes the program.
    App,
    /// It stores data or queues work.
    Data,
    /// A large library.
    Library,
    /// It builds.
    Build,
    /// It tests.
    Test,
}

/// A framework, a database or a large library.
pub struct Framework {
    /// Whose packages they are.
    pub platform: Platform,
    /// What it is to a project.
    pub layer: Layer,
    /// What people call it.
    pub label: &'static str,
    /// Patterns for its packages' names, with `-` for `_`.
    pub packages: &'static str,
}

row_id!(
    /// One [`Framework`].
    FrameworkId: Framework in FRAMEWORKS
);

macro_rules! frameworks {
    ($($platform:ident $layer:ident { $($label:literal: $packages:literal,)* })*) => {
        &[$($(Framework { platform: $platform, layer: $layer, label: $label, packages: $packages },)*)*]
    };
}

#[rustfmt::skip]
static FRAMEWORKS: &[Framework] = frameworks! {
    Node Frame {
        "Next.js": "next", "Nuxt": "nuxt", "SvelteKit": "@sveltejs/kit", "Remix": "@remix-run/node @remix-run/react",
        "Astro": "astro", "Gatsby": "gatsby", "Electron": "electron", "Tauri": "@tauri-apps/api @tauri-apps/cli",
        "Svelte": "svelte", "Ember": "ember-source", "Docusaurus": "@docusaurus/core", "VitePress": "vitepress",
        "Eleventy": "@11ty/eleventy", "Hardhat": "hardhat", "VS Code extension API": "@types/vscode",
        "Cloudflare Workers": "wrangler", "AWS CDK": "aws-cdk-lib", "napi-rs": "@napi-rs/cli",
    }
    Node App {
        "NestJS": "@nestjs/core", "Angular": "@angular/core", "AngularJS": "angular", "Expo": "expo",
        "React Native": "react-native", "React": "react", "Vue": "vue", "Solid": "solid-js", "Preact": "preact",
        "Lit": "lit", "Qwik": "@builder.io/qwik", "Express": "express", "Koa": "koa", "Fastify": "fastify",
        "Hono": "hono", "hapi": "@hapi/hapi", "Elysia": "elysia", "AdonisJS": "@adonisjs/core",
        "Feathers": "@feathersjs/feathers", "Sails": "sails", "Strapi": "@strapi/strapi", "Payload": "payload",
        "h3": "h3", "tRPC": "@trpc/server", "Apollo": "@apollo/server apollo-server* @apollo/client",
        "Ionic": "@ionic/*", "Capacitor": "@capacitor/core", "Stimulus": "@hotwired/stimulus",
        "Inertia": "@inertiajs/*", "Alpine.js": "alpinejs", "htmx": "htmx.org", "Backbone": "backbone",
        "Mithril": "mithril", "discord.js": "discord.js", "oclif": "@oclif/core", "Commander": "commander",
        "yargs": "yargs", "Ink": "ink", "MCP SDK": "@modelcontextprotocol/sdk",
    }
    Node Data {
        "Prisma": "@prisma/client prisma", "Drizzle": "drizzle-orm", "TypeORM": "typeorm", "Sequelize": "sequelize",
        "MikroORM": "@mikro-orm/core", "Mongoose": "mongoose", "Objection": "objection", "Bookshelf": "bookshelf",
        "Knex": "knex", "Kysely": "kysely", "Supabase": "@supabase/supabase-js", "Firebase": "firebase firebase-admin",
        "Dexie": "dexie", "PostgreSQL": "pg postgres", "MySQL": "mysql mysql2",
        "SQLite": "sqlite3 better-sqlite3 @libsql/client", "MongoDB": "mongodb", "Redis": "redis ioredis",
        "BullMQ": "bullmq", "Bull": "bull",
    }
    Node Library {
        "GraphQL": "graphql", "Socket.IO": "socket.io", "Redux": "redux @reduxjs/toolkit", "MobX": "mobx",
        "Zustand": "zustand", "Pinia": "pinia", "Vuex": "vuex", "React Router": "react-router react-router-dom",
        "TanStack Router": "@tanstack/react-router", "TanStack Query": "@tanstack/*-query", "MUI": "@mui/material",
        "Ant Design": "antd", "Mantine": "@mantine/core", "Chakra UI": "@chakra-ui/react", "Vuetify": "vuetify",
        "Quasar": "quasar", "Element": "element-plus element-ui", "Bootstrap": "bootstrap",
        "styled-components": "styled-components", "ProseMirror": "prosemirror-view", "Tiptap": "@tiptap/core",
        "CodeMirror": "codemirror @codemirror/view", "three.js": "three", "D3": "d3", "Leaflet": "leaflet",
        "MapLibre": "maplibre-gl", "jQuery": "jquery", "RxJS": "rxjs", "Zod": "zod",
        "LangChain": "langchain @langchain/core",
    }
    Node Build {
        "Tailwind CSS": "tailwindcss", "Vite": "vite", "webpack": "webpack @symfony/webpack-encore", "Rollup": "rollup",
        "Turborepo": "turbo", "Nx": "nx",
    }
    Node Test {
        "Vitest": "vitest", "Jest": "jest jest-expo", "Mocha": "mocha", "AVA": "ava", "Jasmine": "jasmine jasmine-core",
        "Karma": "karma", "tap": "tap tape", "QUnit": "qunit", "Playwright": "@playwright/test", "Cypress": "cypress",
    }
    Python App {
        "Django": "django", "Django REST framework": "djangorestframework", "Django Ninja": "django-ninja",
        "Wagtail": "wagtail", "Flask": "flask", "FastAPI": "fastapi", "Starlette": "starlette", "Litestar": "litestar",
        "Quart": "quart", "Sanic": "sanic", "Falcon": "falcon", "Pyramid": "pyramid", "Bottle": "bottle",
        "CherryPy": "cherrypy", "Tornado": "tornado", "aiohttp": "aiohttp", "Twisted": "twisted",
        "Streamlit": "streamlit", "Gradio": "gradio", "Dash": "dash", "Scrapy": "scrapy", "Airflow": "apache-airflow",
        "Home Assistant": "homeassistant", "Qt": "pyqt5 pyqt6 pyside2 pyside6 qtpy", "GTK": "pygobject", "Kivy": "kivy",
        "wxPython": "wxpython", "pygame": "pygame pygame-ce", "Textual": "textual", "Typer": "typer", "Click": "click",
        "discord.py": "discord-py", "MCP SDK": "mcp fastmcp", "PyTorch": "torch", "TensorFlow": "tensorflow",
        "JAX": "jax",
    }
    Python Data {
        "SQLAlchemy": "sqlalchemy flask-sqlalchemy", "SQLModel": "sqlmodel", "Alembic": "alembic flask-migrate",
        "Peewee": "peewee", "Tortoise ORM": "tortoise-orm", "PostgreSQL": "psycopg* asyncpg",
        "MySQL": "mysqlclient pymysql", "MongoDB": "pymongo motor mongoengine", "Redis": "redis",
        "Elasticsearch": "elasticsearch", "Celery": "celery", "RQ": "rq django-rq", "Dramatiq": "dramatiq",
        "Huey": "huey", "APScheduler": "apscheduler",
    }
    Python Library {
        "Pydantic": "pydantic", "Channels": "channels", "GraphQL": "graphene* strawberry-graphql ariadne",
        "gRPC": "grpcio", "Transformers": "transformers", "LangChain": "langchain langchain-core",
        "scikit-learn": "scikit-learn", "NumPy": "numpy", "pandas": "pandas", "Polars": "polars", "SciPy": "scipy",
        "Matplotlib": "matplotlib", "OpenCV": "opencv-python*", "Jinja": "jinja2", "HTTPX": "httpx",
        "Requests": "requests", "Rich": "rich",
    }
    Python Build { "Cython": "cython", "maturin": "maturin", }
    Python Test { "pytest": "pytest pytest-*", "Hypothesis": "hypothesis", }
    Rust App {
        "Axum": "axum", "Actix Web": "actix-web", "Rocket": "rocket", "warp": "warp", "Poem": "poem", "Salvo": "salvo",
        "tonic": "tonic", "Tauri": "tauri", "Leptos": "leptos", "Yew": "yew", "Dioxus": "dioxus", "Bevy": "bevy",
        "iced": "iced", "egui": "egui eframe", "GTK": "gtk gtk4", "Slint": "slint", "GPUI": "gpui",
        "Ratatui": "ratatui", "tower-lsp": "tower-lsp*", "Tokio": "tokio", "hyper": "hyper",
        "clap": "clap structopt", "PyO3": "pyo3", "napi-rs": "napi", "wasm-bindgen": "wasm-bindgen",
        "flutter_rust_bridge": "flutter-rust-bridge", "Embassy": "embassy-executor",
    }
    Rust Data {
        "Diesel": "diesel", "SQLx": "sqlx", "SeaORM": "sea-orm", "SQLite": "rusqlite",
        "PostgreSQL": "tokio-postgres postgres", "Redis": "redis", "RocksDB": "rocksdb", "Arrow": "arrow",
    }
    Rust Library {
        "wgpu": "wgpu", "winit": "winit", "crossterm": "crossterm", "tree-sitter": "tree-sitter", "Rayon": "rayon",
        "reqwest": "reqwest", "rustls": "rustls", "Serde": "serde",
    }
    Rust Test { "insta": "insta", "proptest": "proptest", }
    Go App {
        "Gin": "github.com/gin-gonic/gin", "Echo": "github.com/labstack/echo*", "Fiber": "github.com/gofiber/fiber*",
        "chi": "github.com/go-chi/chi*", "gorilla/mux": "github.com/gorilla/mux",
        "httprouter": "github.com/julienschmidt/httprouter", "Beego": "github.com/beego/beego*",
        "gqlgen": "github.com/99designs/gqlgen", "gRPC": "google.golang.org/grpc", "Connect": "connectrpc.com/connect",
        "controller-runtime": "sigs.k8s.io/controller-runtime",
        "Terraform plugin SDK": "github.com/hashicorp/terraform-plugin-*", "Wails": "github.com/wailsapp/wails*",
        "Fyne": "fyne.io/fyne*", "Bubble Tea": "github.com/charmbracelet/bubbletea* charm.land/bubbletea*",
        "tview": "github.com/rivo/tview", "gocui": "github.com/*/gocui", "tcell": "github.com/gdamore/tcell*",
        "Cobra": "github.com/spf13/cobra", "urfave/cli": "github.com/urfave/cli*", "Kong": "github.com/alecthomas/kong",
    }
    Go Data {
        "GORM": "gorm.io/gorm github.com/jinzhu/gorm", "ent": "entgo.io/ent", "XORM": "xorm.io/xorm",
        "Bun": "github.com/uptrace/bun", "sqlx": "github.com/jmoiron/sqlx",
        "PostgreSQL": "github.com/jackc/pgx* github.com/lib/pq", "MySQL": "github.com/go-sql-driver/mysql",
        "SQLite": "github.com/mattn/go-sqlite3 modernc.org/sqlite", "MongoDB": "go.mongodb.org/mongo-driver*",
        "Redis": "github.com/*/go-redis* github.com/go-redis/redis*", "bbolt": "go.etcd.io/bbolt",
        "Badger": "github.com/dgraph-io/badger*",
    }
    Go Library {
        "client-go": "k8s.io/client-go", "Viper": "github.com/spf13/viper", "templ": "github.com/a-h/templ",
        "Goldmark": "github.com/yuin/goldmark", "Prometheus client": "github.com/prometheus/client-golang",
    }
    Go Test { "testify": "github.com/stretchr/testify", "Ginkgo": "github.com/onsi/ginkgo*", }
    Jvm App {
        "Spring Boot": "org.springframework.boot* spring-boot-* libs*.spring.boot*",
        "Spring": "spring-webmvc spring-context spring-webflux", "Quarkus": "io.quarkus*", "Micronaut": "io.micronaut*",
        "Dropwizard": "io.dropwizard dropwizard-core", "Ktor": "ktor-server-* libs.ktor.server*", "Vert.x": "io.vertx",
        "Javalin": "io.javalin", "Jersey": "org.glassfish.jersey*", "Jetty": "org.eclipse.jetty*",
        "Play": "com.typesafe.play org.playframework", "Akka": "com.typesafe.akka", "Pekko": "org.apache.pekko",
        "Scalatra": "org.scalatra", "http4s": "org.http4s", "ZIO": "dev.zio", "Spark": "org.apache.spark",
        "Android": "com.android.application com.android.library com.android.tools.build libs.plugins.android*",
        "Jetpack Compose": "androidx.compose* libs.androidx.compose*", "Compose Multiplatform": "org.jetbrains.compose",
        "Kotlin Multiplatform": "org.jetbrains.kotlin.multiplatform multiplatform libs.plugins*multiplatform",
        "JavaFX": "org.openjfx*", "libGDX": "com.badlogicgames.gdx", "IntelliJ Platform": "org.jetbrains.intellij*",
        "Netty": "io.netty", "picocli": "info.picocli", "gRPC": "io.grpc", "Ring": "ring ring-core",
    }
    Jvm Data {
        "Spring Data JPA": "spring-boot-starter-data-jpa spring-data-jpa",
        "Hibernate": "org.hibernate org.hibernate.orm quarkus-hibernate-orm*", "MyBatis": "org.mybatis* mybatis-plus*",
        "jOOQ": "org.jooq", "Exposed": "org.jetbrains.exposed", "Room": "androidx.room* libs*.room*",
        "SQLDelight": "app.cash.sqldelight", "Slick": "com.typesafe.slick *-slick", "Flyway": "org.flywaydb*",
        "Liquibase": "org.liquibase* quarkus-liquibase", "PostgreSQL": "org.postgresql", "MySQL": "mysql-connector-*",
        "H2": "com.h2database", "MongoDB": "org.mongodb *-data-mongodb", "Redis": "jedis *-data-redis",
        "Kafka": "org.apache.kafka spring-kafka",
    }
    Jvm Library {
        "Hilt": "hilt-android libs*.hilt*", "Dagger": "com.google.dagger", "Guice": "com.google.inject",
        "Koin": "io.insert-koin", "Kodein": "org.kodein.di", "Thymeleaf": "*thymeleaf*",
        "Retrofit": "com.squareup.retrofit2", "OkHttp": "com.squareup.okhttp3", "RxJava": "io.reactivex*",
        "Cats Effect": "cats-effect", "Jackson": "jackson-databind",
    }
    Jvm Test {
        "JUnit": "junit org.junit* libs.junit* spring-boot-starter-test", "TestNG": "org.testng", "Kotest": "io.kotest",
        "Spock": "org.spockframework", "ScalaTest": "org.scalatest", "MUnit": "munit",
    }
    Dotnet App {
        "ASP.NET Core": "microsoft.net.sdk.web microsoft.aspnetcore.*",
        "Blazor": "microsoft.net.sdk.blazorwebassembly microsoft.aspnetcore.components*",
        "WPF": "usewpf presentationframework", "Windows Forms": "usewindowsforms system.windows.forms",
        "MAUI": "usemaui", "WinUI": "usewinui microsoft.windowsappsdk", "Avalonia": "avalonia avalonia.*",
        "Xamarin": "xamarin.forms", "GTK": "gtksharp gircore.*", "MonoGame": "monogame.*", "Godot": "godot.net.sdk*",
        "Orleans": "microsoft.orleans.*", "Aspire": "aspire.hosting*", "gRPC": "grpc.aspnetcore",
        "System.CommandLine": "system.commandline", "Spectre.Console": "spectre.console*",
    }
    Dotnet Data {
        "Entity Framework Core": "microsoft.entityframeworkcore*", "Entity Framework": "entityframework",
        "Dapper": "dapper", "NHibernate": "nhibernate", "PostgreSQL": "npgsql*", "SQLite": "*.sqlite*",
        "SQL Server": "*.sqlserver *.sqlclient", "MongoDB": "mongodb.driver", "Redis": "stackexchange.redis",
        "Hangfire": "hangfire*", "Quartz": "quartz*", "MassTransit": "masstransit*",
    }
    Dotnet Library {
        "MediatR": "mediatr", "ReactiveUI": "reactiveui*", "MVVM Toolkit": "communitytoolkit.mvvm",
        "SkiaSharp": "skiasharp", "Serilog": "serilog serilog.*",
    }
    Dotnet Test {
        "xUnit": "xunit*", "NUnit": "nunit", "MSTest": "mstest*",
        "Microsoft.Testing.Platform": "microsoft.testing.platform",
    }
    Php App {
        "Laravel": "laravel/framework", "Symfony": "symfony/framework-bundle symfony/symfony", "Slim": "slim/slim",
        "CakePHP": "cakephp/cakephp", "Yii": "yiisoft/yii2", "CodeIgniter": "codeigniter4/framework",
        "Laminas": "laminas/laminas-mvc", "Drupal": "drupal/core*", "API Platform": "api-platform/*",
        "Livewire": "livewire/livewire", "Filament": "filament/filament", "Inertia": "inertiajs/inertia-laravel",
        "Laravel components": "illuminate/support", "Symfony Console": "symfony/console",
    }
    Php Data { "Doctrine ORM": "doctrine/orm", "Doctrine DBAL": "doctrine/dbal", "Eloquent": "illuminate/database", }
    Php Library { "Twig": "twig/twig symfony/twig-bundle", "Guzzle": "guzzlehttp/guzzle", }
    Php Test {
        "Pest": "pestphp/pest", "PHPUnit": "phpunit/phpunit symfony/phpunit-bridge",
        "Codeception": "codeception/codeception", "Behat": "behat/behat",
    }
    Ruby App {
        "Rails": "rails railties", "Sinatra": "sinatra", "Hanami": "hanami", "Roda": "roda", "Grape": "grape",
        "Jekyll": "jekyll", "Hotwire": "turbo-rails", "Rack": "rack", "Thor": "thor",
    }
    Ruby Data {
        "Active Record": "activerecord", "Sequel": "sequel", "Mongoid": "mongoid", "PostgreSQL": "pg",
        "MySQL": "mysql2 trilogy", "SQLite": "sqlite3", "Redis": "redis", "Sidekiq": "sidekiq", "Resque": "resque",
        "GoodJob": "good-job", "Solid Queue": "solid-queue", "Delayed Job": "delayed-job*",
    }
    Ruby Library { "GraphQL": "graphql", "Devise": "devise", "ViewComponent": "view-component", }
    Ruby Test { "RSpec": "rspec rspec-*", "Minitest": "minitest", "Capybara": "capybara", "Cucumber": "cucumber*", }
    Dart App {
        "Flutter": "flutter", "Flame": "flame", "shelf": "shelf", "Serverpod": "serverpod", "Riverpod": "*riverpod",
        "Bloc": "bloc flutter-bloc", "Provider": "provider", "GetX": "get", "Refena": "refena*",
    }
    Dart Data {
        "Drift": "drift", "Hive": "hive hive-ce", "Isar": "isar", "SQLite": "sqflite", "ObjectBox": "objectbox",
        "Firebase": "firebase-core", "Supabase": "supabase-flutter",
    }
    Dart Library {
        "go_router": "go-router", "flutter_rust_bridge": "flutter-rust-bridge", "Dio": "dio", "get_it": "get-it",
    }
    Dart Test { "flutter_test": "flutter-test", }
    Elixir App {
        "Phoenix": "phoenix", "LiveView": "phoenix-live-view", "Ash": "ash", "Absinthe": "absinthe", "Plug": "plug",
        "Nerves": "nerves", "Broadway": "broadway",
    }
    Elixir Data { "Ecto": "ecto ecto-sql", "PostgreSQL": "postgrex", "Oban": "oban", }
    Swift App {
        "macOS": "macosx", "iOS": "iphoneos", "Vapor": "vapor", "Hummingbird": "hummingbird", "SwiftNIO": "swift-nio",
        "Composable Architecture": "swift-composable-architecture", "ArgumentParser": "swift-argument-parser",
    }
    Swift Data { "Fluent": "fluent", "GRDB": "grdb*", "Realm": "realm*", }
    Swift Library { "Alamofire": "alamofire", "RxSwift": "rxswift", "Sparkle": "sparkle", }
    Swift Test { "XCTest": "unit-test", "Quick": "quick", }
    Native App {
        "Qt": "qt qt4 qt5 qt6 qt5* qt6*", "KDE Frameworks": "kf5* kf6*", "GTK": "gtk gtk2 gtk3 gtk4 gtk+-* gtkmm*",
        "wxWidgets": "wxwidgets", "SDL": "sdl sdl2 sdl3", "GLFW": "glfw glfw3", "Dear ImGui": "imgui", "JUCE": "juce",
        "wlroots": "wlroots*", "Wayland": "wayland-server wayland-client", "ROS": "rclcpp catkin", "Zephyr": "zephyr",
        "Drogon": "drogon", "gRPC": "grpc", "LLVM": "llvm", "CUDA": "cuda cudatoolkit",
    }
    Native Data { "SQLite": "sqlite3", "PostgreSQL": "postgresql libpq", "RocksDB": "rocksdb", }
    Native Library {
        "Boost": "boost", "GLib": "glib-2.0", "OpenGL": "opengl", "Vulkan": "vulkan", "OpenCV": "opencv",
        "Eigen": "eigen3", "FFmpeg": "ffmpeg libavcodec", "Cairo": "cairo", "libuv": "libuv", "libevent": "libevent",
        "OpenSSL": "openssl", "libcurl": "curl libcurl", "Protocol Buffers": "protobuf", "pybind11": "pybind11",
    }
    Native Test {
        "GoogleTest": "gtest googletest", "Catch2": "catch2", "doctest": "doctest", "cmocka": "cmocka",
        "CTest": "enable-testing ctest", "Automake tests": "tests test check-local", "Zig test": "addtest",
    }
    Haskell App {
        "Servant": "servant*", "Yesod": "yesod*", "Scotty": "scotty", "Warp": "warp", "Brick": "brick",
        "optparse-applicative": "optparse-applicative",
    }
    Haskell Data { "Persistent": "persistent", "Hasql": "hasql", }
    Haskell Test { "Hspec": "hspec", "Tasty": "tasty", "QuickCheck": "quickcheck", }
    Solidity Frame { "Foundry": "profile", }
    Lua Test { "Busted": "busted", }
    R App { "Shiny": "shiny", "Plumber": "plumber", }
    R Library { "Rcpp": "rcpp", "ggplot2": "ggplot2", "dplyr": "dplyr", }
    R Test { "testthat": "testthat", }
};
