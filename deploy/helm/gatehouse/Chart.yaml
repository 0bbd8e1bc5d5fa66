apiVersion: v2
name: gatehouse
description: Audits third-party MCP servers, approves them in stages on evidence, and keeps checking.
type: application
version: 0.1.0
appVersion: 0.1.0
