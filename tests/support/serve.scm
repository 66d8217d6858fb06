; SPDX-License-Identifier: GPL-3.0-or-later
; Evaluates each expression from one pipe and answers on another, with (ok VALUE) or (error TEXT...).

; A plain open would wait for ever for the other end, if the tests have been killed.
(define (open-pipe open path)
  (let* ((both-ends (open-input-output-file path))
         (port (open path)))
    (close-port both-ends)
    port))

(define (serve request-path reply-path)
  (let ((requests (open-pipe open-input-file request-path)))
    (let loop ((expression (read requests)))
      (if (not (eof-object? expression))
          (let* ((reply (call/cc
                         (lambda (return)
                           (set! *error-hook* (lambda message (return (cons 'error message))))
                           (list 'ok (eval expression (interaction-environment))))))
                 (port (open-pipe open-output-file reply-path)))
            (write reply port)
            (newline port)
            (close-output-port port)
            (loop (read requests)))))))
