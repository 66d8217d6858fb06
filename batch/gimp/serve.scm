; SPDX-License-Identifier: GPL-3.0-or-later

; Evaluates the calls that session.c sends. Reports are GIMP messages, so that they arrive in order
; with those of GIMP's loaders.

(define gf-marker "")

(define (gf-text value)
  (cond ((string? value) value)
        ((number? value) (number->string value))
        ((symbol? value) (symbol->string value))
        (else "")))

(define (gf-join values)
  (if (null? values)
      ""
      (apply string-append (gf-text (car values))
             (map (lambda (value) (string-append " " (gf-text value))) (cdr values)))))

(define (gf-one-line text)
  (list->string (map (lambda (c) (if (char=? c #\newline) #\return c)) (string->list text))))

(define (gf-report kind . details)
  (gimp-message (string-append gf-marker (symbol->string kind) " " (gf-one-line (gf-join details)))))

; Script-Fu puts "Procedure execution of NAME failed...: " before the reason.
(define (gf-reason message)
  (let ((colon (memv #\: (string->list message))))
    (if (and colon (> (length colon) 2) (> (string-length message) 20)
             (string=? (substring message 0 20) "Procedure execution "))
        (list->string (cddr colon))
        message)))

; Returns the reason of a failure, or #f. Script-Fu's own `catch` loses the message.
(define (gf-try thunk)
  (let* ((outer-hook *error-hook*)
         (failure (call/cc (lambda (leave)
                             (set! *error-hook* (lambda parts (leave parts)))
                             (thunk)
                             #f))))
    (set! *error-hook* outer-hook)
    (and failure (gf-reason (gf-join failure)))))

(define (gf-report-info)
  (if (gf-installed? "plug-in-gpu-filters-info") (gf-report 'info (gf-info))))

(define (gf-serve marker input-name)
  (set! gf-marker marker)
  (let ((calls (open-input-file input-name)))
    (gf-report 'ready)
    (do ((call (read calls) (read calls))) ((eof-object? call))
      (let ((failure (gf-try (lambda () (eval call)))))
        (gf-close-image)
        (if failure (gf-report 'failed failure) (gf-report 'done))))))
