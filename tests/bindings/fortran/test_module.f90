! The module on host arrays, against the RESHAPE and TRANSPOSE intrinsics.
program test_module
  use, intrinsic :: iso_fortran_env, only: int8, int64, real32, real64
  use librett
  implicit none

  type :: particle
    real(real64) :: mass
    complex(real64) :: phase
  end type

  integer :: passed = 0, failed = 0

  call every_permutation()
  call sections()
  call other_types()
  call components()
  call arithmetic()
  call unusual_shapes()
  call refusals()
  print "(i0, a, i0, a)", passed, " passed, ", failed, " failed"
  if (failed > 0) error stop 1

contains

  subroutine check(name, holds)
    character(*), intent(in) :: name
    logical, intent(in) :: holds

    if (holds) then
      passed = passed + 1
    else
      failed = failed + 1
      print "(4a)", "FAILED: ", name, "; the last error is: ", librett_last_error()
    end if
  end subroutine

  subroutine succeeds(status)
    integer, intent(in) :: status

    call check("a valid call", status == LIBRETT_SUCCESS)
  end subroutine

  subroutine refused(status, words)
    integer, intent(in) :: status
    character(*), intent(in) :: words
    character(:), allocatable :: message

    message = librett_last_error()
    call check(words, status == LIBRETT_INVALID_PARAMETER .and. index(message, words) > 0)
  end subroutine

  function counting(count) result(values)
    integer, intent(in) :: count
    integer :: values(count), i

    values = [(i, i=1, count)]
  end function

  subroutine every_permutation()
    integer :: a(5, 3, 7, 4), extents(4), p(4), inverse(4), code
    integer, allocatable :: b(:, :, :, :)

    a = reshape(counting(size(a)), shape(a))
    do code = 0, 255
      p = 1 + mod(code / [1, 4, 16, 64], 4)
      if (sum(2**p) /= 30) cycle
      inverse(p) = [1, 2, 3, 4]
      extents = shape(a)
      extents = extents(p)
      allocate (b(extents(1), extents(2), extents(3), extents(4)), source=0)
      call succeeds(librett_transpose(a, b, p))
      call check("a permutation", all(b == reshape(a, extents, order=inverse)))
      deallocate (b)
    end do
  end subroutine

  subroutine sections()
    integer :: a(-3:8, 0:9), b(20, 9), expected(20, 9), p(3)

    a = reshape(counting(size(a)), shape(a))
    b = 0
    expected = 0
    expected(2:20:2, 7:4:-1) = transpose(a(8:-3:-3, :))
    p = [1, 0, 2]
    call succeeds(librett_transpose(a(8:-3:-3, :), b(2:20:2, 7:4:-1), p(3:1:-2)))
    call check("strided and reversed sections", all(b == expected))

    expected(1:4, 5:8) = transpose(expected(1:4, 1:4))
    call succeeds(librett_transpose(b(1:4, 1:4), b(1:4, 5:8), backend=LIBRETT_BACKEND_HOST))
    call check("two blocks of one array", all(b == expected))
  end subroutine

  subroutine other_types()
    integer(int8) :: bytes(4, 6), bytes_out(6, 4)
    logical :: flags(4, 6), flags_out(6, 4)
    character(3) :: words(2, 3), words_out(3, 2)

    bytes = int(reshape(counting(24), [4, 6]), int8)
    call succeeds(librett_transpose(bytes, bytes_out, alpha=1, beta=0.0))
    call check("bytes", all(bytes_out == transpose(bytes)))
    flags = mod(bytes, 3_int8) == 0
    call succeeds(librett_transpose(flags, flags_out))
    call check("logicals", all(flags_out .eqv. transpose(flags)))
    words = reshape(["one", "two", "six", "ten", "red", "sky"], [2, 3])
    call succeeds(librett_transpose(words, words_out))
    call check("strings", all(words_out == transpose(words)))
  end subroutine

  subroutine components()
    type(particle), target :: a(3, 5), b(5, 3)
    complex(real64), pointer :: phases(:, :)
    integer :: values(3, 5)

    values = reshape(counting(15), [3, 5])
    a%mass = values
    a%phase = cmplx(0, values, real64)
    call succeeds(librett_transpose(a, b))
    call check("derived types", all(nint(b%mass + aimag(b%phase)) == 2 * transpose(values)))

    b = particle(7, 0)
    call succeeds(librett_transpose(a%phase, b%phase))
    call check("components", all(nint(b%mass + aimag(b%phase)) == 7 + transpose(values)))

    b = particle(7, 0)
    phases => b%phase
    call succeeds(librett_transpose(a%phase, phases))
    call check("a component pointer", all(nint(b%mass + aimag(b%phase)) == 7 + transpose(values)))
  end subroutine

  subroutine arithmetic()
    real(real32) :: x(4, 6), y(6, 4)
    complex(real32) :: u(4, 6), v(6, 4)
    complex(real64) :: z(4, 6), w(6, 4)

    x = reshape(counting(24), [4, 6])
    y = 4
    call succeeds(librett_transpose(x, y, alpha=3_int64, beta=0.5_real64, conjugate=.true.))
    call check("real scalars", maxval(abs(y - (3 * transpose(x) + 2))) <= 0)
    u = cmplx(x, 1)
    call succeeds(librett_transpose(u, v, alpha=(0.0_real64, 2.0_real64), conjugate=.false.))
    call check("a complex alpha", maxval(abs(v - (0, 2) * transpose(u))) <= 0)
    z = u
    w = (1, 1)
    call succeeds(librett_transpose(z, w, alpha=-2.0, beta=(0.0, 1.0), conjugate=.true.))
    call check("conjugation", maxval(abs(w - ((-1, 1) - 2 * conjg(transpose(z))))) <= 0)
  end subroutine

  subroutine unusual_shapes()
    integer :: scalar, empty(3, 0), empty_out(0, 3), backwards(5:1, 3), low(2, 3), low_out(3, 2)
    integer :: high(2, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 3)
    integer :: high_out(3, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 2)
    integer, allocatable :: reversed_bounds(:, :)

    scalar = 0
    call succeeds(librett_transpose(42, scalar))
    call check("rank 0", scalar == 42)
    call succeeds(librett_transpose(empty, empty_out))
    call succeeds(librett_transpose(backwards, empty))
    call succeeds(librett_transpose(low(:, 3:1), low_out(3:1, :)))
    allocate (reversed_bounds(3, 5:1))
    call succeeds(librett_transpose(reversed_bounds, empty_out))
    low = reshape(counting(6), [2, 3])
    high = reshape(low, shape(high))
    call succeeds(librett_transpose(high, high_out))
    call check("rank 15", all(reshape(high_out, [3, 2]) == transpose(low)))
  end subroutine

  subroutine refusals()
    integer :: a(2, 3), b(3, 2), flat(6), square(3, 3)
    real :: x(2, 3), y(3, 2)

    a = 1
    b = 0
    x = 1
    square = 1
    call refused(librett_transpose(a, b, [1, 0]), "permutation(2) is 0")
    call refused(librett_transpose(a, b, [2, 2]), "permutation(2) repeats dimension 2")
    call refused(librett_transpose(a, b, [2, 1, 3]), "permutation has 3 entries")
    call refused(librett_transpose(a, b, [1, 2]), "size(output, 1) is 3, but size(input, 1) is 2")
    call refused(librett_transpose(a, flat), "the output has rank 1")
    call refused(librett_transpose(x, b), "differ in type or kind")
    call refused(librett_transpose(a, b, alpha=2), "need real or complex arrays")
    call refused(librett_transpose(x, y, alpha=[2, 3]), "alpha has rank 1")
    call refused(librett_transpose(x, y, beta=.true.), "beta must be an integer, real or complex")
    call refused(librett_transpose(x, y, alpha=(1, 2)), "imaginary part 2")
    call refused(librett_transpose(a, b, backend=9), "backend is 9")
    call refused(librett_transpose(square(:, 1:2), square(1:2, :)), "overlaps the input")
    call assumed_size(a, b)
    call check("a refused call writes nothing", all(b == 0))
  end subroutine

  subroutine assumed_size(a, b)
    integer, intent(in) :: a(2, *)
    integer, intent(inout) :: b(3, 2)

    call refused(librett_transpose(a, b), "the input is assumed-size")
  end subroutine

end program
