# What nginx may do while it serves a static file.
allow:
  - "@accept"
  - "@epoll_wait"
  - "@getid"
  - "@memory"
  - "@open"
  - "@read"
  - "@recv"
  - "@stat"
  - "@time"
  - "@write"
  - close
  - epoll_ctl
  - setsockopt

budgets:
  - calls: "@open"
    per_request: 1
  - calls: "@accept"
    per_connection: 1
