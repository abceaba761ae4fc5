! Tensor transposes for Fortran arrays, on the host or a GPU:
!
!   output = alpha * op(permute(input)) + beta * output
module librett
  use, intrinsic :: iso_c_binding, only: c_char, c_f_pointer, c_int, c_ptr, c_size_t
  implicit none
  private

  public :: librett_transpose, librett_last_error
  public :: LIBRETT_SUCCESS, LIBRETT_INVALID_PARAMETER, LIBRETT_INVALID_DEVICE, &
            LIBRETT_INTERNAL_ERROR, LIBRETT_OUT_OF_MEMORY
  public :: LIBRETT_BACKEND_HOST, LIBRETT_BACKEND_GPU

  enum, bind(c) ! from librettResult
    enumerator :: LIBRETT_SUCCESS = 0, LIBRETT_INVALID_PARAMETER = 2, LIBRETT_INVALID_DEVICE = 3, &
                  LIBRETT_INTERNAL_ERROR = 4, LIBRETT_OUT_OF_MEMORY = 6
  end enum

  enum, bind(c) ! from librettBackend
    enumerator :: LIBRETT_BACKEND_HOST = 1, LIBRETT_BACKEND_GPU = 2
  end enum

  interface
    function transpose_in_c(input, output, permutation, alpha, beta, conjugate, backend, stream) &
      result(status) bind(c, name="librettFortranTranspose")
      import :: c_int, c_ptr
      type(*), intent(in) :: input(..)
      type(*), intent(inout) :: output(..)
      integer(c_int), intent(in), optional :: permutation(:), backend
      type(*), intent(in), optional :: alpha(..), beta(..)
      integer(c_int), value :: conjugate
      type(c_ptr), intent(in), optional :: stream
      integer(c_int) :: status
    end function

    function last_error_in_c(length) result(text) bind(c, name="librettFortranLastError")
      import :: c_ptr, c_size_t
      integer(c_size_t), intent(out) :: length
      type(c_ptr) :: text
    end function
  end interface

contains

  ! Returns LIBRETT_SUCCESS, or another status with the output untouched.
  !
  ! input, output  arrays or sections of one type and rank that do not overlap
  ! permutation    output dimension i is input dimension permutation(i); absent: reversed
  ! alpha, beta    integer, real or complex scalars; absent: 1 and 0
  ! conjugate      whether op conjugates
  ! backend        absent: the GPU for arrays in device memory, otherwise the host
  ! stream         the GPU stream to queue the work on; absent: the work is complete on return
  function librett_transpose(input, output, permutation, alpha, beta, conjugate, backend, stream) &
    result(status)
    type(*), intent(in) :: input(..)
    type(*), intent(inout) :: output(..)
    integer(c_int), intent(in), optional :: permutation(:), backend
    type(*), intent(in), optional :: alpha(..), beta(..)
    logical, intent(in), optional :: conjugate
    type(c_ptr), intent(in), optional :: stream
    integer :: status
    integer(c_int) :: conjugate_flag

    conjugate_flag = 0
    if (present(conjugate)) conjugate_flag = merge(1, 0, conjugate)
    status = transpose_in_c(input, output, permutation, alpha, beta, conjugate_flag, backend, stream)
  end function

  ! Why the calling thread's latest failed call failed.
  function librett_last_error() result(message)
    character(:), allocatable :: message
    character(kind=c_char), pointer :: characters(:)
    integer(c_size_t) :: length
    type(c_ptr) :: text

    text = last_error_in_c(length)
    call c_f_pointer(text, characters, [length])
    allocate (character(length) :: message)
    message = transfer(characters, message)
  end function

end module
